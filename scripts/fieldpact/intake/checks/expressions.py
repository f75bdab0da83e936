"""A contract's SQL, written for the project's warehouse, as DuckDB must run it."""

from dataclasses import dataclass

import sqlglot
from sqlglot import exp
from sqlglot.errors import ErrorLevel, SqlglotError
from sqlglot.optimizer.annotate_types import annotate_types

from fieldpact.intake.checks.table import Table
from fieldpact.intake.model import Fault
from fieldpact.intake.sql import quoted
from fieldpact.lineage.dialects import rules_for


class NotEvaluableError(Exception):
    """SQL that may be right in the warehouse, but cannot run on a file."""


@dataclass(frozen=True, slots=True)
class Expression:
    sql: str  # in brackets
    columns: tuple[str, ...]


def translate(text: object, table: Table) -> Expression:
    rules = rules_for(table.terms.project.adapter)
    written = str(text).strip()
    if "{{" in written:
        raise NotEvaluableError("it holds Jinja, which only dbt can fill in")
    try:
        tree = sqlglot.parse_one(f"({written}\n)", dialect=rules.dialect)
        if not isinstance(tree, exp.Paren) or tree.find(exp.Table, exp.Window):
            raise NotEvaluableError("it reads more than the row itself")
        columns = _name_columns(tree, table, written)
        if rules.is_duckdb:
            return Expression(f"({written}\n)", columns)
        sql = _keep_whole_division(tree).sql("duckdb", unsupported_level=ErrorLevel.RAISE)
    except SqlglotError as error:
        raise NotEvaluableError(first_line(error)) from error
    return Expression(sql, columns)


def _name_columns(tree: exp.Expr, table: Table, written: str) -> tuple[str, ...]:
    names = []
    for column in tree.find_all(exp.Column, bfs=False):
        if column.table and (holder := table.find(column.table)):  # a field of a struct
            names.append(holder)
            continue
        names.append(name := table.column(column.name, written))
        column.set("this", exp.to_identifier(name, quoted=True))
        column.type = exp.DataType.build(table.types.get(name, "text"), "duckdb", udt=True)
    return tuple(dict.fromkeys(names))


def _keep_whole_division(tree: exp.Expr) -> exp.Expr:
    """In Postgres and others 7 / 2 is 3, where DuckDB makes it 3.5."""
    divisions = [each for each in tree.find_all(exp.Div) if each.args.get("typed")]
    if divisions:
        annotate_types(tree, overwrite_types=False)
    for each in divisions:
        if all(side.is_type(*exp.DataType.INTEGER_TYPES) for side in (each.left, each.right)):
            whole = exp.IntDiv(this=each.left, expression=each.right)
            whole.type = each.type
            each.replace(whole)
    return tree


def any_null(columns: list[str]) -> str:
    return "(" + " or ".join(f"{quoted(name)} is null" for name in columns) + ")"


def first_line(error: Exception) -> str:
    return str(error).partition("\n")[0].rstrip(".")


def unevaluated(agreed: str, why: str, column: str | None = None) -> Fault:
    return Fault(
        "hold",
        agreed,
        f"rows on which this could not be checked ({why})",
        column,
        remedy="The receiver must correct the rule, or check the batch and release it.",
    )
