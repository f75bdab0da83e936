"""Edits to contracts."""

import json
from collections.abc import Iterator
from typing import Any

import msgspec

from fieldpact.artifacts.project import Node, Project
from fieldpact.contracts.model import Contracts
from fieldpact.impact.model import Change, ChangeKind

_WORDING = {"description", "positive_examples", "negative_examples", "grain"}
Terms = dict[str, Any]


def contract_changes(
    base: Project, head: Project, old: Contracts, new: Contracts
) -> Iterator[Change]:
    for name in sorted((old.datasets.keys() | new.datasets.keys()) & base.nodes.keys()):
        if name in head.nodes:
            was, now = _terms(base.nodes[name], old), _terms(head.nodes[name], new)
            for column in dict.fromkeys((*was, *now)):
                yield from _change(name, column, was.get(column, {}), now.get(column, {}))
    for name in sorted(old.consumers.keys() | new.consumers.keys()):
        before, after = (msgspec.to_builtins(c.consumers.get(name)) or {} for c in (old, new))
        yield from _change(name, None, before, after)


def _terms(node: Node, contracts: Contracts) -> dict[str | None, Terms]:
    contract = contracts.datasets.get(node.name)
    if contract is None:
        return {}
    found: dict[str | None, Terms] = {None: msgspec.to_builtins(contract.dataset)}
    if node.enforced:
        found[None]["enforced"] = True
    for name, column in node.columns.items():
        found[name.lower()] = msgspec.to_builtins(contract.columns.get(name)) or {}
        if words := " ".join(column.description.split()):
            found[name.lower()]["description"] = words
    return found


def _change(model: str, column: str | None, was: Terms, now: Terms) -> Iterator[Change]:
    keys = [
        key for key in dict.fromkeys((*was, *now)) if _plain(was.get(key)) != _plain(now.get(key))
    ]
    if keys:
        kind: ChangeKind = (
            "reworded" if was and now and set(keys) <= _WORDING else "contract-changed"
        )
        before, after = (
            _lines({key: side[key] for key in keys if key in side}) for side in (was, now)
        )
        yield Change(kind, model, column, "none", before or None, after or None, essence=after)


def _plain(value: Any) -> Any:
    """The order of a list means nothing in a contract."""
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    return sorted(map(_text, value)) if isinstance(value, list) else value


def _text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _lines(terms: Terms) -> str:
    lines = []
    for key, value in terms.items():
        if isinstance(value, list) and any(isinstance(each, dict) for each in value):
            lines += [f"{key}:", *(f"  - {_text(each)}" for each in value)]
        else:
            lines.append(f"{key}: {_text(value)}")
    return "\n".join(lines)
