"""Rules from another run: a table, a file or a `Table`. Their items meet the data's by their text."""

from __future__ import annotations

import tempfile
from dataclasses import dataclass
from pathlib import Path

from fimsql import sources
from fimsql.db.engines.duckdb import DuckDB
from fimsql.db.workspace import Workspace, WorkTable
from fimsql.encode import Coded
from fimsql.errors import EngineError, SourceError
from fimsql.sources import parsing
from fimsql.sources.table import Table as SourceTable
from fimsql.table import Table
from fimsql.transactions import Transactions

FIGURES = ("count", "support", "confidence", "lift", "leverage")


@dataclass(frozen=True)
class SavedRules:
    ws: Workspace
    #: id, antecedent, consequent, the FIGURES (NULL where missing), segment1..M, and labels if `labelled`.
    table: WorkTable
    segments: tuple[str, ...]
    figures: tuple[str, ...]
    labelled: bool
    inputs: tuple[Path, ...]

    def code(self, transactions: Transactions, ignore_case: bool) -> tuple[Coded, WorkTable]:
        """Codes for the rules' items; and id, grp, side, item, code for each of them, NULL where the data has none."""
        ws = self.ws
        members = ws.make(
            "saved/members",
            rules=self.table,
            segments=len(self.segments),
            groups=transactions.groups.table,
            counts=transactions.item_counts,
            fold=ignore_case,
        )
        codes = ws.make("saved/codes", members=members)
        coded = ws.make("saved/coded", members=members, codes=codes)
        ws.drop(members)
        return Coded(transactions, codes), coded


def open_rules(ws: Workspace, rules: object) -> SavedRules:
    relation = _relation(ws, rules)
    names = {name.casefold(): name for name in relation.columns}
    if not {"antecedent", "consequent"} <= set(names):
        raise SourceError(
            "`rules=` needs the columns antecedent and consequent, as saved by fimsql. "
            f"It has: {', '.join(relation.columns)}."
        )
    labelled = {"antecedent_labels", "consequent_labels"} <= set(names)
    lists = ["antecedent", "consequent", *["antecedent_labels", "consequent_labels"] * labelled]
    order = list(names)
    segments = tuple(names[name] for name in order[: order.index("baskets")]) if "baskets" in names else ()
    table = ws.make(
        "saved/rules",
        source=relation.sql,
        lists={name: _as_list(ws, relation, names, name) for name in lists},
        figures={figure: _as_number(ws, relation, names[figure]) if figure in names else "NULL" for figure in FIGURES},
        segments=segments,
    )
    figures = tuple(figure for figure in FIGURES if figure in names)
    inputs = () if isinstance(rules, Table) else tuple(sources.input_files(rules))
    return SavedRules(ws, table, segments, figures, labelled, inputs)


def _relation(ws: Workspace, rules: object) -> sources.Relation:
    if not isinstance(rules, Table):
        return sources.open_table(ws, rules)
    try:
        # Work tables have unique names, so this binds only on the connection that the rules were mined on.
        return sources.Relation(f"({rules.sql})", dict(ws.engine.describe(rules.sql)))
    except EngineError:
        path = Path(ws.cleanup.enter_context(tempfile.TemporaryDirectory(prefix="fimsql-")), "rules.parquet")
        rules.write(path)
        return sources.open_table(ws, path)


def _as_list(ws: Workspace, relation: sources.Relation, names: dict[str, str], name: str) -> str:
    """The engine's SQL for a column as a list. A CSV file has them as JSON arrays."""
    column = ws.engine.dialect.quote(names[name])
    if relation.columns[names[name]].endswith("]") or not isinstance(ws.engine, DuckDB):
        return column
    sides = [names[side] for side in ("antecedent", "consequent")]
    wrong, integers = ws.row("saved/arrays", source=relation.sql, column=names[name], sides=sides)
    if wrong is not None:
        raise SourceError(f'{wrong!r} in the column {names[name]} is not a list of items like ["milk", "bread"].')
    kind = "BIGINT" if integers and not name.endswith("_labels") else "VARCHAR"
    return f"""from_json(CAST({column} AS VARCHAR), '["{kind}"]')"""


def _as_number(ws: Workspace, relation: sources.Relation, name: str) -> str:
    """A spreadsheet may have saved it with decimal commas."""
    column = ws.engine.dialect.quote(name)
    if relation.columns[name] != "VARCHAR" or not isinstance(ws.engine, DuckDB):
        return column
    return parsing.number(ws, SourceTable(relation), relation.sql, column, name)
