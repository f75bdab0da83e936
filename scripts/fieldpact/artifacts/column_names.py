"""Finding a column by its name, where no dialect says how names compare."""

import json
import re
from typing import Any


def loosely(name: str | None) -> str:
    """YAML spells a column with or without its quotes, and in any case."""
    return (name or "").strip('"`').lower()


def words_in(value: Any) -> set[str]:
    """Of SQL, a message or a test's arguments. Any of them may be a column."""
    text = json.dumps(value, ensure_ascii=False, default=str)
    # Without JSON's escapes, or the `n` of a line break would join the next word.
    return set(re.findall(r"\w+", re.sub(r"\\.", " ", text).lower()))
