"""Where much is at stake, every consumer reached signs, contract or not."""

from collections.abc import Iterator

from fieldpact.gate.model import Context, Finding, Level
from fieldpact.gate.phrases import count, what_happens
from fieldpact.gate.seats import ask, consumer_seats

ID = "high-score"


def check(context: Context) -> Iterator[Finding]:
    threshold = context.config.policy.score_threshold
    for change, score in context.scores.items():
        seats = consumer_seats(context.consumers[change])
        if seats and score.total >= threshold:
            yield Finding(
                rule=ID,
                level=Level.REVIEW,
                message=f"{what_happens(change)} and reaches {count(len(seats), 'consumer')}. "
                f"It scores {score.total}, and from {threshold} up they all sign.",
                action=ask(seats),
                changes=(change,),
                seats=seats,
            )
