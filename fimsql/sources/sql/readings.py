"""Reads a column of text as what each use of it calls for.

In `day <> '' AND day >= '01/02/2024'`, the first `day` is text and the second a date, and so is the literal. Only
those words are replaced: the rest of the SQL reaches the engine as the user wrote it.
"""

from __future__ import annotations

import re
from dataclasses import replace

from sqlglot import exp

from fimsql.db.query import Query
from fimsql.db.session import Session
from fimsql.sources.columns import Typed, is_moment, is_number, is_text
from fimsql.sources.sql import tree
from fimsql.sources.sql.tree import Node, Use
from fimsql.sources.table import SourceTable
from fimsql.sources.values import dates, numbers
from fimsql.sources.values.text_column import TextColumn, lossless
from fimsql.spec.errors import EngineError, OptionError

_ARITHMETIC = (exp.Add, exp.Sub, exp.Mul, exp.Div, exp.IntDiv, exp.Mod, exp.Pow, exp.Neg)
_NUMBER = re.compile(r"[-+]?\d+(\.\d+)?")
_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")


class Readings:
    def __init__(self, ws: Session, table: SourceTable, option: str, sql: str, doubts: list[str]) -> None:
        self._ws, self._table, self._option, self._sql, self._doubts = ws, table, option, sql, doubts
        self._tree = tree.parse(option, sql)
        self._names = {column.lower(): column for column in table.titles if column in table.columns}
        self._texts = {
            name: TextColumn.of(ws, table, column)
            for name, column in self._names.items()
            if is_text(table.columns[column])
        }
        #: The type of each use that has been read, by where it starts.
        self._kinds: dict[int, str] = {}
        self._dates: dict[str, dates.Dates] = {}

    def sql(self) -> str:
        edits: list[tuple[Node, str]] = []
        for name in self._tree.find_all(exp.Identifier):
            use = name.parent if isinstance(name.parent, exp.Column) and not name.parent.table else name
            if name.name.lower() in self._texts and self._is_ours(use):
                sql, self._kinds[name.meta["start"]] = self._read(self._texts[name.name.lower()], use)
                edits.append((name, f"({sql})"))
        for literal in self._tree.find_all(exp.Literal):
            if literal.is_string and "start" in literal.meta and (moment := self._moment(literal)):
                edits.append((literal, moment))
        sql = self._sql
        for node, new in sorted(edits, key=lambda edit: -edit[0].meta["start"]):
            sql = sql[: node.meta["start"]] + new + sql[node.meta["end"] + 1 :]
        return sql

    def _is_ours(self, use: Node) -> bool:
        """Whether the name is the table's column, and not a subquery's or a part of something else."""
        chained = isinstance(use.parent, exp.Dot) and use is use.parent.this
        select = use.find_ancestor(exp.Select)
        return (isinstance(use, exp.Column) or chained) and not (select and select.find(exp.From))

    def _read(self, column: TextColumn, node: Node) -> Typed:
        use, text = tree.use_of(node), (self._ws.dialect.quote(self._names[node.name.lower()]), "VARCHAR")
        parent = use.parent
        if use.strings and not any(use.strings) and isinstance(parent, exp.Predicate):
            # A text file cannot tell a blank from ''.
            return (f"coalesce({text[0]}, '')", "VARCHAR") if self._table.all_text else text
        if use.others and (typed := self._beside(column, use)):
            return typed if typed[1] != "VARCHAR" else text
        if use.shifted or isinstance(parent, _ARITHMETIC) or (parent is None and self._option == "value"):
            return self._temporal(column, self._spans_columns(parent)) or numbers.exact_numbers(column, padded=True)
        if isinstance(parent, exp.Is) and isinstance(parent.expression, exp.Null):
            figures = sum(value[-1].isdigit() and " " not in value[:2] for value in column.sample)
            return (column.present(), "VARCHAR") if self._table.all_text and 2 * figures > len(column.sample) else text
        if parent is None or isinstance(parent, exp.Connector | exp.Not | exp.Is | exp.If):
            return text if use.others or not self._table.all_text else lossless(self._ws, column.rows, text[0])
        result = self._kind(parent, as_text=node)
        converts = isinstance(parent, exp.Cast | exp.Date) and result != "VARCHAR"
        if result and not converts:
            return text
        zoned = result == dates.ZONED or isinstance(parent, exp.AtTimeZone | exp.TimeToUnix)
        typed = self._natural(column, zoned or self._spans_columns(parent), compact=is_moment(result or ""))
        return typed if typed[1] != "VARCHAR" else text

    def _beside(self, column: TextColumn, use: Use) -> Typed | None:
        """By what it is compared with. None if that says nothing."""
        kinds = {self._kind(other) for other in use.others if not other.is_string}
        figures = [string for string in use.strings if re.search(r"\d", string)]
        date = any(map(dates.is_date, figures))
        if any(is_moment(kind or "") for kind in kinds) or (date and use.ordered):
            return self._as_dates(column, dates.ZONED in kinds or any(map(dates.zone, figures)))
        if any(is_number(kind or "") for kind in kinds):
            return numbers.exact_numbers(column, padded=True)
        if use.strings:
            if figures and (temporal := self._temporal(column, any(map(dates.zone, figures)), compact=date)):
                return temporal
            if use.ordered and all(map(_NUMBER.fullmatch, use.strings)):
                return self._in_order(column, use.strings)
            return None if use.shifted else (column.cell, "VARCHAR")
        if kinds & {"VARCHAR", "BOOLEAN"} and not use.ordered:
            return lossless(self._ws, column.rows, column.cell) if "BOOLEAN" in kinds else (column.cell, "VARCHAR")
        if not (use.ordered or isinstance(use.parent, exp.Predicate)):
            return None
        # Beside other text, all are numbers or dates, or none is.
        peers = [self._texts.get(other.name.lower()) for other in use.others if isinstance(other, exp.Column)]
        own, *rest = (self._natural(each, zoned=True) for each in (column, *peers) if each)
        if not use.ordered and any(kind == "VARCHAR" for _, kind in rest):
            return column.cell, "VARCHAR"
        listed = isinstance(use.parent, exp.In) and own[1] == "DOUBLE"  # a subquery lists codes, not amounts
        return (column.cell, "VARCHAR") if listed else own

    def _in_order(self, column: TextColumn, bounds: list[str]) -> Typed:
        """Beside a number in quotes. Codes stay text, unless that puts one of them on the other side of it."""
        try:
            sql, kind = numbers.exact_numbers(column)
        except numbers.NotNumbers:
            amount = numbers.readings(column, padded=True)[0]
            if column.example(" OR ".join(f"({column.cell} < '{at}') <> ({amount} < {at})" for at in bounds)):
                raise
            return column.cell, "VARCHAR"
        # DuckDB would round '2.5' to the column's type.
        return (f"CAST({sql} AS DOUBLE)", "DOUBLE") if any("." in bound for bound in bounds) else (sql, kind)

    def _natural(self, column: TextColumn, zoned: bool, compact: bool = False) -> Typed:
        """As the dates, times or numbers that it looks like, or else as text."""
        if not column.sample:
            self._doubts.append(f"{column.subject} has no values.")
        elif temporal := self._temporal(column, zoned, compact):
            return temporal
        elif re.search(r"\d", "".join(column.sample)):
            try:
                return numbers.exact_numbers(column)
            except numbers.NotNumbers as doubt:
                self._doubts.append(doubt.words)
        return column.cell, "VARCHAR"

    def _temporal(self, column: TextColumn, zoned: bool, compact: bool = False) -> Typed | None:
        return self._as_dates(column, zoned) if dates.holds_dates(column, compact) else dates.times(column)

    def _as_dates(self, column: TextColumn, zoned: bool) -> Typed:
        if column.cell not in self._dates:
            self._dates[column.cell] = dates.dates(column)
        return self._dates[column.cell].instants() if zoned else self._dates[column.cell].written

    def _spans_columns(self, node: Node | None) -> bool:
        """The time between two columns is real time, whatever their zones."""
        return node is not None and len(tree.names(node) & self._names.keys()) > 1

    def _moment(self, literal: Node) -> str | None:
        """A date in quotes that is used as one, written as DuckDB cannot mistake it."""
        text, use = literal.name.strip(), tree.use_of(literal)
        if _ISO_DAY.fullmatch(text) or not dates.is_date(text, compact=True) or not use.parent:
            return None
        cast = isinstance(use.parent, exp.Cast | exp.Date)
        beside = [use.parent] if cast else use.others or list(use.parent.iter_expressions())
        kinds = {kind for kind in map(self._kind, beside) if kind and is_moment(kind)}
        if not kinds:
            return None
        one_row = Query(f"SELECT {self._ws.dialect.literal(text)} AS cell")
        typed = TextColumn(self._ws, replace(self._table, all_text=True), one_row, "cell", f"`{self._option}=`")
        read = dates.dates(typed, next((each.order for each in self._dates.values() if each.order), None))
        if dates.ZONED not in kinds and re.search("[1-9]", dates.zone(text) or ""):
            raise OptionError(f"{text!r} has a time zone, and what it is compared with has none. Leave it off.")
        sql, kind = read.instants() if dates.ZONED in kinds else read.written
        (value,) = self._ws.row("sources/select", source=one_row, columns={"": f"CAST({sql} AS VARCHAR)"}, where=None)
        return f"'{value}'" if cast else f"CAST('{value}' AS {kind})"

    def _kind(self, node: Node, as_text: Node | None = None) -> str | None:
        """The type that DuckDB gives an expression; None if it gives none, or that waits on a column of text."""

        def placeholder(each: Node) -> Node:
            name = each.this if isinstance(each, exp.Column) else each
            if not isinstance(name, exp.Identifier) or name.name.lower() not in self._names or not self._is_ours(each):
                return each
            start, column = name.meta["start"], self._names[name.name.lower()]
            if as_text is not None and start == next(as_text.find_all(exp.Identifier)).meta["start"]:
                return exp.var("CAST(NULL AS VARCHAR)")
            kind = self._kinds.get(start) if name.name.lower() in self._texts else self._table.columns[column]
            return exp.var(f"CAST(NULL AS {kind})") if kind else exp.null()

        probe = node.transform(placeholder).sql("duckdb")
        try:
            ((_, kind),) = self._ws.engine.describe(f"SELECT {probe}\n")
        except EngineError:
            return None
        waits = as_text is None and any(
            each.name.lower() in self._texts and each.meta["start"] not in self._kinds
            for each in node.find_all(exp.Identifier)
        )
        return None if waits and (probe == "NULL" or kind in ("INTEGER", '"NULL"')) else kind
