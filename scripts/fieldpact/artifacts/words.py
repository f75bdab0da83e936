"""The columns that some text may name, where it cannot be parsed."""

import json
import re
from typing import Any


def words_in(value: Any) -> set[str]:
    """Of SQL, a message or a test's arguments. Any of them may be a column."""
    text = json.dumps(value, ensure_ascii=False, default=str)
    # Without JSON's escapes, or the `n` of a line break would join the next word.
    return set(re.findall(r"\w+", re.sub(r"\\.", " ", text).lower()))
