"""What may be written under `chat` in fieldpact.yml."""

from fieldpact.contracts.schema import Section


class Channel(Section):
    pass
