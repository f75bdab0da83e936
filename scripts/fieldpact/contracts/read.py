"""The contracts that a project's YAML declares, with the names in them resolved."""

import re
from typing import Any, TypeVar

from fieldpact.artifacts.project import Consumer, Node, Project
from fieldpact.contracts.model import Contract, Contracts
from fieldpact.contracts.schema import ColumnContract, ConsumerContract, DatasetContract
from fieldpact.contracts.validation import Complain, read_block, version_range
from fieldpact.errors import UserError, did_you_mean

MAX_PROBLEMS_SHOWN = 20
Value = TypeVar("Value")


def read_contracts(project: Project, strict: bool = True) -> Contracts:
    """Without `strict`, invalid keys are dropped, so that a pull request can mend its base."""
    contracts = Contracts()
    names = DatasetNames(project)
    problems: list[str] = []

    def complainer(kind: str, name: str, file: str) -> Complain:
        return lambda problem: problems.append(f"{kind} {name} ({file}): {problem}")

    for node in project.nodes.values():
        complain = complainer(node.kind, node.name, node.yaml_file or node.file)
        if contract := node_contract(node, names, complain):
            contracts.datasets[node.name] = contract
    for consumer in project.consumers:
        complain = complainer(consumer.kind, consumer.name, consumer.yaml_file)
        if terms := consumer_contract(consumer, names, complain):
            contracts.consumers[consumer.name] = terms
    if problems and strict:
        raise _refusal(project, problems)
    return contracts


class DatasetNames:
    """Finds the nodes that a name in the YAML means."""

    def __init__(self, project: Project) -> None:
        self.datasets: dict[str, list[str]] = {}
        self.analyses: dict[str, str] = {}
        for node in project.nodes.values():
            if node.kind == "analysis":
                self.analyses[node.name] = node.name
                self.analyses.setdefault(node.name.removeprefix("analysis."), node.name)
                continue
            plain = node.name.removeprefix(f"{node.package}.")
            spellings = {node.name, plain, f"{node.package}.{plain}"}
            if node.kind == "model":
                spellings |= {re.sub(r"(?<=\w)\.v[\w.]+$", "", plain)}
            for spelling in spellings:
                self.datasets.setdefault(spelling, []).append(node.name)

    def resolve(
        self, entries: dict[str, Value], key: str, parents: tuple[str, ...], complain: Complain
    ) -> list[tuple[str, Value]]:
        resolved = []
        for name, value in entries.items():
            candidates = self.datasets.get(name, [])
            nodes = [node for node in candidates if node in parents]
            nodes = nodes or ([name] if name in candidates else candidates)
            if not nodes:
                problem = f"`fieldpact.{key}` names `{name}`, which is no `model` or `source.table`"
                complain(f"{problem} of this project. {did_you_mean(name, self.datasets)}".strip())
            elif len(nodes) > 1 and nodes[0] not in parents:
                complain(f"`fieldpact.{key}` names `{name}`. Say which: {', '.join(nodes)}.")
            else:
                resolved += [(node, value) for node in nodes]
        return resolved

    def requirements(
        self, requires: dict[str, str], parents: tuple[str, ...], complain: Complain
    ) -> dict[str, str]:
        for name, versions in requires.items():
            if version_range(versions) is None:
                complain(
                    f"`fieldpact.requires.{name}` is `{versions}`, which is no version range. "
                    'Write one such as ">=2.1,<3".'
                )
        resolved = self.resolve(requires, "requires", parents, complain)
        return {node: valid for node, versions in resolved if (valid := version_range(versions))}


def node_contract(node: Node, names: DatasetNames, complain: Complain) -> Contract | None:
    dataset = read_block(node, DatasetContract, "", complain)
    columns = {
        name: terms
        for name, column in node.columns.items()
        if (terms := read_block(column, ColumnContract, f"{name}.", complain))
    }
    if dataset is None:
        return Contract(DatasetContract(), columns, whole=False) if columns else None
    dataset.requires = names.requirements(dataset.requires, node.parents, complain)
    return Contract(dataset, columns)


def consumer_contract(
    consumer: Consumer, names: DatasetNames, complain: Complain
) -> ConsumerContract | None:
    declared = read_block(consumer, ConsumerContract, "", complain)
    terms = declared or ConsumerContract()
    resolved = names.resolve(terms.fields, "fields", consumer.parents, complain)
    fields: dict[str, list[str]] = {}
    for node, columns in (*resolved, *_referenced_columns(consumer, names)):
        fields[node] = list(dict.fromkeys((*fields.get(node, ()), *columns)))
    terms.fields = fields
    terms.requires = names.requirements(terms.requires, consumer.parents, complain)
    if terms.query is not None:
        if terms.query not in names.analyses:
            problem = f"`fieldpact.query` names `{terms.query}`, which is no analysis"
            advice = did_you_mean(terms.query, names.analyses)
            complain(f"{problem} of this project. {advice}".strip())
        terms.query = names.analyses.get(terms.query)
    return terms if declared or fields else None


def _referenced_columns(consumer: Consumer, names: DatasetNames) -> list[tuple[str, list[str]]]:
    """Elementary's entries. One whose `node` is missing or unknown applies to every parent."""
    entries: Any = consumer.meta.get("referenced_columns")
    found = []
    for entry in entries if isinstance(entries, list) else ():
        column = entry.get("column_name") or entry.get("name") if isinstance(entry, dict) else None
        if column:
            written = str(entry.get("node") or "")
            words = re.findall(r"""[(,]\s*['"]([^'"]+)['"]""", written)
            candidates = names.datasets.get(".".join(words) or written, [])
            nodes = [node for node in candidates if node in consumer.parents] or candidates
            found += [(node, [str(column)]) for node in nodes or consumer.parents]
    return found


def _refusal(project: Project, problems: list[str]) -> UserError:
    remedy = f"correct the YAML, run `dbt compile` to renew {project.manifest_path}, and try again."
    if len(problems) == 1:
        return UserError(problems[0], remedy=remedy)
    lines = [f"the contracts have {len(problems)} mistakes.", *problems[:MAX_PROBLEMS_SHOWN]]
    if len(problems) > MAX_PROBLEMS_SHOWN:
        lines.append(f"and {len(problems) - MAX_PROBLEMS_SHOWN} more")
    return UserError("\n       - ".join(lines), remedy=remedy)
