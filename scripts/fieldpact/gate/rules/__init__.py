"""One rule a file, each with a stable `ID` and a `check`. An ID is never reused."""

from fieldpact.gate.rules import major_version_missing, meaning_changed, sql_breaks, unanalysed

RULES = (sql_breaks, major_version_missing, meaning_changed, unanalysed)
