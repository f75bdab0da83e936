"""Column types, in whichever way the YAML, the SQL or the catalog spells them."""

import re
from collections.abc import Callable
from functools import cache

from sqlglot import exp
from sqlglot.errors import SqlglotError

from fieldpact.lineage import algebra, terms
from fieldpact.lineage.dialects import Rules, rules_for
from fieldpact.lineage.terms import Term
from fieldpact.lineage.to_sql import to_sql

TypeOf = Callable[[str, str], str | None]  # by table and column
_FAMILIES = {
    "nested": r"\[|<|^(array|struct|map|list|record|row)\b",
    "json": r"^(jsonb?|variant|object|super)\b",
    "text": r"char|^(text|string)\b",
    "boolean": r"^bool",
    "time": r"^(date|time)",
    "number": r"^(u?(tiny|small|medium|big|huge)?int(eger|\d+)?|dec|num|bignum|float|double|real)",
}


@cache
def family(type_name: str | None) -> str | None:
    """text, number, boolean, time, json or nested; None for any other."""
    name = (type_name or "").strip().lower()
    if name.startswith("interval"):
        return None
    return next((key for key, pattern in _FAMILIES.items() if re.search(pattern, name)), None)


def family_of(term: Term, rules: Rules, type_of: TypeOf, depth: int = 4) -> str | None:
    """Where the last few operations of a term show it."""
    term = terms.unwrapped(term)
    if term.kind is terms.COLUMN:
        return family(type_of(*term.detail[:2]))
    if term.kind is exp.Literal:
        return "text" if term is algebra.text(term.detail[-1][2]) else "number"
    if term.kind in (exp.DPipe, exp.Concat, exp.Lower, exp.Upper, exp.Trim, exp.Substring):
        return "text"
    if depth and term.kind in (terms.CHOICE, exp.Coalesce, exp.Add, exp.Sub, exp.Mul):
        found = {family_of(arg, rules, type_of, depth - 1) for arg in term.args} - {None}
        return found.pop() if len(found) == 1 else None
    return family(outer_cast(term, rules)[1])


def interchangeable(one: Term, other: Term, type_of: TypeOf) -> bool:
    """Stored columns of one whole-number type: when equal, nothing tells their values apart."""
    values = [terms.unwrapped(term) for term in (one, other)]
    if any(each.kind is not terms.COLUMN for each in values):
        return False
    first, second = ((type_of(*each.detail[:2]) or "").lower() for each in values)
    return first == second and family(first) == "number" and "int" in first


@cache
def parsed_type(type_name: str, adapter: str) -> exp.DataType | None:
    try:
        return exp.DataType.build(type_name, dialect=rules_for(adapter).dialect)
    except (SqlglotError, ValueError):
        return None


def same_type(one: str, other: str, rules: Rules) -> bool:
    if one.lower().split() == other.lower().split():
        return True
    spellings = set()
    for name in (one, other):
        parsed = parsed_type(name, rules.name)
        spellings.add((parsed.sql(rules.dialect) if parsed else name).lower().replace(" ", ""))
    return len(spellings) == 1


def is_type(type_name: str, rules: Rules) -> bool:
    return parsed_type(type_name, rules.name) is not None


def struct_members(type_name: str, rules: Rules) -> tuple[str, ...]:
    parsed = parsed_type(type_name, rules.name) if type_name[:6].lower() == "struct" else None
    if parsed is None or not parsed.is_type(exp.DType.STRUCT):
        return ()
    return tuple(rules.fold(each.name, True) for each in parsed.expressions)


def outer_cast(term: Term, rules: Rules) -> tuple[Term, str | None]:
    """The value inside a term's outermost cast, and the type that it is cast to."""
    inner = terms.unwrapped(term)
    if inner.kind is not exp.Cast or len(inner.args) != 2:
        return term, None
    target = to_sql(algebra.part(inner, "to")[0], lambda leaf: exp.Null())
    return algebra.part(inner, "this")[0], target.sql(rules.dialect).lower()
