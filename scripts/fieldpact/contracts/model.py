"""The validated contracts of one project."""

from dataclasses import dataclass, field

from fieldpact.contracts.schema import (
    ColumnContract,
    ConsumerContract,
    DatasetContract,
    Deprecation,
    as_list,
)


@dataclass(slots=True)
class Contract:
    """A node is contracted when it, or any of its columns, has a `fieldpact` block."""

    dataset: DatasetContract
    columns: dict[str, ColumnContract]  # by the name written in the YAML
    whole: bool = True  # False when only some columns have a block, and the node has none

    def covers(self, column: str | None) -> bool:
        """A null column is the set of rows, which every contracted column depends on."""
        return self.whole or column is None or self.column(column) is not None

    def column(self, name: str | None) -> ColumnContract | None:
        """YAML and SQL may spell a name in different cases; an exact match wins."""
        if name is None or name in self.columns:
            return self.columns.get(name or "")
        folded = name.lower()
        return next((terms for key, terms in self.columns.items() if key.lower() == folded), None)

    def deprecation(self, name: str | None) -> Deprecation | None:
        terms = self.column(name)
        return terms.deprecated if terms else None

    def semantic_owners(self, column: str | None = None) -> list[str]:
        """Who decides what the column means: its own owners, else the dataset's."""
        terms = self.column(column)
        declared = [owners for owners in (terms and terms.owners, self.dataset.owners) if owners]
        candidates = [owners.semantic for owners in declared] + [o.producer for o in declared]
        return next((as_list(names) for names in candidates if names), [])


@dataclass(slots=True)
class Contracts:
    datasets: dict[str, Contract] = field(default_factory=dict)  # by node name
    # By exposure name. `fields`, `requires` and `query` hold node names that exist.
    consumers: dict[str, ConsumerContract] = field(default_factory=dict)
