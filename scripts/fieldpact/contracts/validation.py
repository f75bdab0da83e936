"""One `fieldpact` block, checked key by key against the schema."""

import re
from collections.abc import Callable
from difflib import SequenceMatcher
from functools import cache
from typing import Any, TypeVar, get_args, get_origin

import msgspec
from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.version import InvalidVersion, Version

from fieldpact.artifacts.project import Column, Consumer, Node
from fieldpact.contracts.section import ADVICE, Section
from fieldpact.errors import did_you_mean

Complain = Callable[[str], None]
S = TypeVar("S", bound=Section)
INVALID: Any = object()


@cache
def field_types(section: type[Section]) -> dict[str, Any]:
    return {field.encode_name: field.type for field in msgspec.structs.fields(section)}


def read_block(
    holder: Node | Column | Consumer, section: type[S], prefix: str, complain: Complain
) -> S | None:
    """The valid part of `meta.fieldpact`; None when there is no such key."""
    meta = holder.meta
    if "fieldpact" in holder.config:
        complain(f"`{prefix}fieldpact` is outside `meta`. Move it to config.meta.fieldpact.")
    for key, value in meta.items():
        if key != "fieldpact" and _is_misspelt(key, value, section):
            complain(f"unknown key `{prefix}{key}` in meta. Did you mean `fieldpact`?")
    if "fieldpact" not in meta:
        return None
    return valid_part(meta["fieldpact"], section, f"{prefix}fieldpact", complain)


def valid_part(block: Any, section: type[S], path: str, complain: Complain) -> S:
    valid = _clean({} if block is None else block, section, path, complain)
    return section() if valid is INVALID else msgspec.convert(valid, section)


def _is_misspelt(key: str, value: Any, section: type[Section]) -> bool:
    """Other tools share `meta`, so a merely similar key counts only if it holds our keys."""
    if key.lower().startswith("fieldpact."):
        return True
    likeness = _likeness(key)
    holds_ours = isinstance(value, dict) and not field_types(section).keys().isdisjoint(value)
    return likeness >= 0.94 or (likeness >= 0.75 and holds_ours)


@cache
def _likeness(key: str) -> float:
    return SequenceMatcher(None, key.lower(), "fieldpact").ratio()


def _clean(value: Any, wanted: Any, path: str, complain: Complain) -> Any:
    """`value` without its invalid parts, or INVALID when nothing of it can be kept."""
    if get_origin(wanted) not in (list, dict):
        wanted = next((s for s in get_args(wanted) if _is_container_for(value, s)), wanted)
    lost_parts = False
    if _is_container_for(value, wanted):
        kept = _clean_parts(value, wanted, path, complain)
        value, lost_parts = kept, len(kept) < len(value)
    elif wanted == list[str] and isinstance(value, str):
        value = [value]
    try:
        msgspec.convert(value, wanted)
    except msgspec.ValidationError as error:
        if lost_parts:  # what it now lacks has been reported already
            return INVALID
        shapes = (wanted, *get_args(wanted))
        choices = [c for shape in shapes for c in get_args(shape) if isinstance(c, str)]
        reason = f"Choose from {', '.join(choices)}" if choices else _in_yaml_terms(error)
        subject = f"`{path}`" if path else "the whole file"
        # A webhook's address is its secret, and is easily pasted in the wrong place.
        shown = re.sub(r'\w+://[^"]*', "(an address)", msgspec.json.encode(value).decode())
        complain(f"{subject} cannot be {shown[:80]}. {reason}.")
        return INVALID
    return value


def _is_container_for(value: Any, shape: Any) -> bool:
    if get_origin(shape):
        return get_origin(shape) is type(value)
    return isinstance(value, dict) and isinstance(shape, type) and issubclass(shape, Section)


def _clean_parts(value: Any, wanted: Any, path: str, complain: Complain) -> Any:
    if isinstance(value, list):
        [shape] = get_args(wanted)
        items = [_clean(item, shape, f"{path}[{at}]", complain) for at, item in enumerate(value)]
        return [item for item in items if item is not INVALID]
    shapes = dict.fromkeys(value, get_args(wanted)[1]) if get_args(wanted) else field_types(wanted)
    kept = {}
    for key, item in value.items():
        place = f"{path}.{key}".removeprefix(".")
        if key not in shapes:
            advice = did_you_mean(str(key), shapes) or f"The keys here are {', '.join(shapes)}."
            complain(f"unknown key `{place}`. {advice}")
            continue
        if key == "version" and not get_args(wanted):
            item = _version(item, place, complain)
        if item is not INVALID:
            item = _clean(item, shapes[key], place, complain)
        if item is not INVALID:
            kept[key] = item
    return kept


def _in_yaml_terms(error: msgspec.ValidationError) -> str:
    if "matching regex" in str(error):
        return next(advice for pattern, advice in ADVICE.items() if repr(pattern) in str(error))
    text = str(error).replace("RFC3339 encoded date", "date: write it as 2027-03-31")
    for ours, theirs in (("`object", "`mapping"), ("`array", "`list"), (" | null", "")):
        text = text.replace(ours, theirs)
    return text


def _version(value: Any, path: str, complain: Complain) -> Any:
    if isinstance(value, float):
        complain(
            f"`{path}` is the number {value}, which is ambiguous: YAML reads 2.10 as 2.1. "
            'Quote it, or write all three parts, as in "2.10.0".'
        )
        return INVALID
    if value is None:
        return None
    try:
        Version(str(value))
    except InvalidVersion:
        complain(f"`{path}` is `{value}`, which is no version. Write one such as 2.1.0.")
        return INVALID
    return str(value)


def version_range(text: str) -> str | None:
    """In the form that `SpecifierSet` reads, where a bare version means `==`; None if invalid."""
    clauses = [clause.strip() for clause in text.split(",")]
    written = ",".join(f"=={clause}" if clause[:1].isdigit() else clause for clause in clauses)
    try:
        return written if len(SpecifierSet(written)) else None
    except InvalidSpecifier:
        return None
