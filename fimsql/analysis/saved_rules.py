"""Reads rules that another run saved, from a table, a file or a `Table`, for `score` and `recommend`.

A file may have lost the types of the rules' items. So they are matched with the data's items by their text.
"""

from __future__ import annotations

import functools
import re
from dataclasses import dataclass, replace
from pathlib import Path

from fimsql import sources
from fimsql.baskets.codes import Coded
from fimsql.baskets.dataset import Dataset
from fimsql.baskets.transactions import Transactions
from fimsql.db.held import connection_of
from fimsql.db.local import private_session
from fimsql.db.push import push
from fimsql.db.query import Query, WorkTable
from fimsql.db.session import Session
from fimsql.output.files import FORMULA
from fimsql.output.table import Table
from fimsql.sources import Inputs, SourceTable
from fimsql.sources.files.paths import EmptyFile, scratch_file
from fimsql.sources.remote import is_local
from fimsql.sources.values.numbers import numbers
from fimsql.sources.values.text_column import TextColumn, lossless
from fimsql.spec.errors import EngineError, OptionError, SourceError
from fimsql.spec.measures import RULE_COLUMNS

FIGURES = ("count", "support", "confidence", "lift", "leverage")
_READ = (*FIGURES, "adjusted_lift")
_SIDES = ("antecedent", "consequent")
_LABELS = ("antecedent_labels", "consequent_labels")
# One value of these types can be written in several ways, such as 1.5 and 1.50.
_RESPELLED = ("DECIMAL", "FLOAT", "DOUBLE", "TIME", "BOOLEAN")


@dataclass(frozen=True)
class SavedRules:
    ws: Session
    #: Columns: id, antecedent, consequent, the figures (NULL where they were not saved), segment1..M, and the sides'
    #: labels if `labelled`.
    table: WorkTable
    segments: tuple[str, ...]
    figures: tuple[str, ...]
    labelled: bool
    inputs: Inputs
    #: If the rules come from a history of several runs, a sentence that says which run they are from.
    run: str = ""

    def segmented_by(self, given: tuple[str, ...]) -> tuple[str, ...]:
        """The data's columns that hold the rules' segments: those `given`, or else those they were mined by."""
        if given and len(given) != len(self.segments):
            raise OptionError(f"`by=` must name as many columns as the rules have segments: {len(self.segments)}.")
        taken = {f"{name}_segment" for name in (*RULE_COLUMNS, "baskets", "value", "customers", "p_value")}
        return given or tuple(
            name.removesuffix("_segment") if name.lower() in taken else name for name in self.segments
        )

    def spelled_as(self, data: Dataset) -> SavedRules:
        """The rules, with each item and segment written as the data writes it. A file may have made 1.5 of 1.50."""
        ws, groups = self.ws, data.transactions.groups.table
        if not ws.engine.reads_files:
            return self
        ours, theirs = ws.columns(self.table), ws.columns(groups)
        item = ws.columns(data.transactions.rows)["item"]
        lists = {side: item for side in _SIDES if item.startswith(_RESPELLED) and ours[side] != f"{item}[]"}
        segments = {
            name: theirs[name] if theirs[name].startswith(_RESPELLED) else None
            for name in (f"segment{at}" for at in range(1, len(self.segments) + 1))
            if ours[name] == "VARCHAR" or (theirs[name].startswith(_RESPELLED) and ours[name] != theirs[name])
        }
        if not (lists or segments):
            return self
        return replace(
            self,
            table=ws.make(
                "analysis/saved_rules:respelled", rules=self.table, groups=groups, lists=lists, segments=segments
            ),
        )

    def code(self, transactions: Transactions, ignore_case: bool) -> tuple[Coded, WorkTable]:
        """Give codes to the rules' items.

        Returns the coded baskets, and a row of id, group_id, side and code for each item of each rule. The code is NULL
        if the data lacks the item.
        """
        ws = self.ws
        members = ws.make(
            "analysis/saved_rules:members",
            rules=self.table,
            segments=len(self.segments),
            groups=transactions.groups.table,
            counts=transactions.item_counts,
            fold=ignore_case,
        )
        codes = ws.make("analysis/saved_rules:codes", members=members)
        coded = ws.make("analysis/saved_rules:coded", members=members, codes=codes)
        return Coded(transactions, codes), coded


def open_rules(ws: Session, rules: object) -> SavedRules:
    inputs = replace(rules._inputs, ws=ws) if isinstance(rules, Table) else Inputs(ws).with_source(rules)
    if isinstance(rules, Table):
        rules = _in_reach(ws, rules)
    if not (isinstance(rules, SourceTable) or ws.engine.reads_files) and is_local(rules) and not connection_of(rules):
        with private_session() as local:
            return replace(_sent(open_rules(local, rules), ws), inputs=inputs)
    table = rules if isinstance(rules, SourceTable) else _open(ws, rules)
    names = {column.casefold(): column for column in table.titles}
    if not names.keys() & set(_SIDES):  # mlxtend names the sides in the plural
        names |= {side: names[f"{side}s"] for side in _SIDES if f"{side}s" in names}
    if "median_wait" in names:
        raise SourceError("These rules are from `next`, about what comes later. `rules=` takes those of a basket.")
    if not set(_SIDES) <= set(names):
        raise SourceError(
            "`rules=` needs the columns antecedent and consequent, as saved by fimsql. "
            f"It has: {', '.join(table.titles)}."
        )
    table, run = _latest(ws, table, names)
    labelled = set(_LABELS) <= set(names)
    lists = [*_SIDES, *_LABELS * labelled]
    segments = list(names.values())[: list(names).index("baskets")] if "baskets" in names else []
    rows = ws.make(
        "analysis/saved_rules:rules",
        source=table.rows,
        lists={name: _as_list(ws, table, names, name) for name in lists},
        figures={figure: _as_number(ws, table, names[figure]) if figure in names else "NULL" for figure in _READ},
        segments=[_as_segment(ws, table, column) for column in segments],
    )
    titles = tuple(re.sub(f"^'(?={FORMULA})" if table.all_text else "^", "", table.titles[each]) for each in segments)
    return SavedRules(ws, rows, titles, tuple(each for each in _READ if each in names), labelled, inputs, run)


def _latest(ws: Session, table: SourceTable, names: dict[str, str]) -> tuple[SourceTable, str]:
    """If the table is a history, keep only its latest run, and return a sentence that says so.

    A run that found no rule is recorded as a row with no items, which is dropped here.
    """
    rows, run = table.rows, ""
    if column := names.get("mined_at"):
        (time,) = ws.row("analysis/saved_rules:last_run", rows=rows, column=column)
        rows = ws.query("analysis/saved_rules:latest", rows=rows, column=column)
        run = f"The rules are those of the latest run in the history, at {str(time)[:19]} UTC." if time else ""
    sides = {names[side]: table.columns[names[side]].endswith("]") for side in _SIDES}
    return replace(table, rows=ws.query("analysis/saved_rules:with_items", rows=rows, sides=sides)), run


def _in_reach(ws: Session, rules: Table) -> SourceTable | Path:
    """Make a result readable here: directly if it was mined on this connection, or else through a Parquet file."""
    try:
        # Work tables have unique names, so the result's SELECT is valid only on its own connection.
        rows = Query(ws.dialect.native(rules.sql))
        return SourceTable(rows, ws.columns(rows))
    except EngineError:
        rules.write(path := scratch_file(ws), "parquet")
        return path


def _sent(saved: SavedRules, ws: Session) -> SavedRules:
    """Copy rules that were read from a local file into the warehouse where the baskets are."""
    local = saved.ws
    loaded, cells = push(local.engine, f"FROM {saved.table}", ws.engine, functools.partial(ws.load, "rules"))
    columns = {name: ws.dialect.native(cell) for name, cell in cells.items()}
    for note in local.notes:
        ws.note(note)
    return replace(saved, ws=ws, table=ws.make("sources/select", source=loaded, columns=columns, where=None))


def _open(ws: Session, rules: object) -> SourceTable:
    try:
        table = sources.open_table(ws, rules, "rules", small=False)
        if list(table.columns) != ["json"] or not isinstance(table.rows, WorkTable) or table.rows.rows:
            return table
    except EmptyFile as error:
        if not re.search(r"\.(jsonl|ndjson|spmf)\b", error.words):
            raise
    # In these formats a file with no rules has no columns either, so the columns are supplied here.
    none = ws.query("analysis/saved_rules:none", figures=FIGURES)
    return SourceTable(none, ws.columns(none))


def _as_list(ws: Session, table: SourceTable, names: dict[str, str], name: str) -> str:
    """SQL for one of the rules' columns as a list. A text file holds lists as JSON arrays."""
    if table.columns[names[name]].endswith("]") or not ws.engine.reads_files:
        return ws.dialect.column(names[name])
    column, *sides = (
        ws.expression(
            "analysis/saved_files:array_text", tidy=names[each], raw=table.exact.get(names[each], names[each])
        )
        for each in (name, *_SIDES)
    )
    wrong, integers = ws.row("analysis/saved_files:arrays", source=table.rows, column=column, sides=sides)
    if wrong is not None:
        raise SourceError(f'{wrong!r} in the column {names[name]} is not a list of items like ["milk", "bread"].')
    return ws.expression("analysis/saved_files:array", column=column, integers=integers and name in _SIDES)


def _as_number(ws: Session, table: SourceTable, column: str) -> str:
    """SQL for a column as numbers. A spreadsheet may have saved them with decimal commas."""
    if table.columns[column] != "VARCHAR" or not ws.engine.reads_files:
        return ws.dialect.column(column)
    # A number in the form that fimsql writes, such as 1.125, is a fraction and is never taken for thousands.
    kinds = ["BIGINT"] if column.lower() == "count" else ["BIGINT", "DOUBLE"]
    written, kind = lossless(ws, table.rows, ws.dialect.column(column), kinds)
    return written if kind != "VARCHAR" else numbers(TextColumn.of(ws, table, column))


def _as_segment(ws: Session, table: SourceTable, column: str) -> str:
    cell = ws.dialect.column(table.exact.get(column, column))
    if table.all_text:
        cell = ws.expression("analysis/saved_files:unescaped", cell=cell, formula=f"^'{FORMULA}")
    text = table.file and table.columns[column] == "VARCHAR"
    return lossless(ws, table.rows, cell, ("BIGINT", "DOUBLE"))[0] if text else cell
