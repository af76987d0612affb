"""Reads a column of text as what each use of it calls for.

In `day <> '' AND day >= '01/02/2024'`, the first `day` is text and the second a date, and so is the literal. Only
those words are replaced: the rest of the SQL reaches the engine as the user wrote it.
"""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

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
_YEAR_FIRST, _MONTH_FIRST = re.compile(r"\d{4}(-\d\d)?"), re.compile(r"\d\d?[-/]\d{4}")
_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")


@dataclass(frozen=True)
class _Mention:
    """A column, or a field within one, where the SQL names it."""

    node: Node
    start: int
    end: int
    sql: str
    kind: str


class Readings:
    def __init__(self, ws: Session, table: SourceTable, option: str, sql: str, doubts: list[str]) -> None:
        self._ws, self._table, self._option, self._doubts = ws, table, option, doubts
        self._sql = tree.without_tidying(sql) if table.all_text else sql
        self._tree = tree.parse(option, self._sql)
        self._mentions = {each.start: each for each in self._find_mentions()}
        self._texts: dict[str, TextColumn] = {}
        #: The type of each mention that is settled, by where it starts.
        self._kinds = {start: each.kind for start, each in self._mentions.items() if not is_text(each.kind)}
        self._dates: dict[str, dates.Dates] = {}

    def sql(self) -> str:
        edits: list[tuple[int, int, str]] = []
        for start, mention in self._mentions.items():
            if start not in self._kinds:
                sql, self._kinds[start] = self._read(mention)
                edits.append((start, mention.end, f"({sql})"))
        for literal in self._tree.find_all(exp.Literal):
            if literal.is_string and "start" in literal.meta and (moment := self._moment(literal)):
                edits.append((literal.meta["start"], literal.meta["end"], moment))
        sql = self._sql
        for start, end, new in sorted(edits, reverse=True):
            sql = sql[:start] + new + sql[end + 1 :]
        return sql

    def _find_mentions(self) -> Iterator[_Mention]:
        ws, table = self._ws, self._table
        names = {column.lower(): column for column in table.titles if column in table.columns}
        for node, parts in tree.columns(self._tree):
            if column := names.get(parts[0].name.lower()):
                sql, kind = ".".join(ws.dialect.quote(part.name) for part in parts), table.columns[column]
                if parts[1:]:
                    field = ws.query("sources/select", source=table.rows, columns={"field": sql}, where=None)
                    with contextlib.suppress(EngineError):  # for the check of the whole expression to report
                        kind = ws.columns(field)["field"]
                yield _Mention(node, parts[0].meta["start"], parts[-1].meta["end"], sql, kind)

    def _text(self, mention: _Mention) -> TextColumn:
        cell = mention.sql if self._table.all_text else f"trim(CAST({mention.sql} AS VARCHAR))"
        subject = f"The column {self._sql[mention.start : mention.end + 1]}"
        return self._texts.setdefault(cell.lower(), TextColumn(self._ws, self._table, self._table.rows, cell, subject))

    def _within(self, node: Node | None) -> list[_Mention]:
        return [self._mentions[at] for at in tree.starts(node) if at in self._mentions] if node else []

    def _read(self, mention: _Mention) -> Typed:
        column, use, text = self._text(mention), tree.use_of(mention.node), (mention.sql, "VARCHAR")
        parent, all_text = use.parent, self._table.all_text
        # The time between two columns is real time, whatever their zones.
        spans = len({each.sql.lower() for each in self._within(parent)}) > 1
        if use.strings and not any(use.strings) and isinstance(parent, exp.Predicate):
            # A text file cannot tell a blank from ''.
            return (f"coalesce({mention.sql}, '')", "VARCHAR") if all_text else text
        if use.others and (typed := self._beside(column, use)):
            return text if typed == (column.cell, "VARCHAR") else typed
        if use.shifted or isinstance(parent, _ARITHMETIC) or (parent is None and self._option == "value"):
            return self._temporal(column, spans) or numbers.exact_numbers(column, padded=True)
        if isinstance(parent, exp.Is) and isinstance(parent.expression, exp.Null):
            figures = sum(value[-1].isdigit() for value in column.sample)
            return (column.present(), "VARCHAR") if all_text and 2 * figures > len(column.sample) else text
        if parent is None or isinstance(parent, exp.Connector | exp.Not | exp.Is | exp.If):
            return text if use.others or not all_text else lossless(self._ws, column.rows, mention.sql)
        result = self._kind(parent, as_text=mention)
        if result and not (isinstance(parent, exp.Cast | exp.Date) and result != "VARCHAR"):
            return self._in_text(column, mention, parent) or text
        zoned = spans or result == dates.ZONED or isinstance(parent, exp.AtTimeZone | exp.TimeToUnix)
        zoned |= isinstance(parent, exp.Anonymous) and parent.name.lower().startswith(("timezone", "epoch"))
        typed = self._natural(column, zoned, compact=is_moment(result or ""))
        return typed if typed[1] != "VARCHAR" else text

    def _in_text(self, column: TextColumn, mention: _Mention, parent: Node) -> Typed | None:
        """Dates that are made into text are written year first, as SQL writes them. Dates that are cut up stay."""
        if not dates.holds_dates(column) or _ISO_DAY.match(column.sample[0]) or tree.is_parsed(parent):
            return None
        if self._table.all_text and isinstance(parent, exp.Cast | exp.DPipe | exp.Concat | exp.ConcatWs):
            return self._as_dates(column, zoned=False)
        side = parent
        while isinstance(side.parent, exp.Func | exp.DPipe | exp.Paren) and not isinstance(side.parent, exp.Connector):
            side = side.parent
        use = tree.use_of(side)
        if use.ordered and any(map(dates.is_date, use.strings)) and len(self._within(side)) == 1:
            raise OptionError(
                f"{column.subject} holds dates such as {column.sample[0]!r}, which do not sort as text. "
                "Compare the column itself, or cast it to DATE."
            )
        return None

    def _beside(self, column: TextColumn, use: Use) -> Typed | None:
        """By what it is compared with. None if that says nothing."""
        kinds, text = {self._kind(other) for other in use.others if not other.is_string}, (column.cell, "VARCHAR")
        figures = [string for string in use.strings if re.search(r"\d", string)]
        date = any(dates.is_date(string) or _MONTH_FIRST.fullmatch(string) for string in figures)
        if any(is_moment(kind or "") for kind in kinds) or (date and use.ordered):
            return self._as_dates(column, dates.ZONED in kinds or any(map(dates.zone, figures)))
        truths = (
            isinstance(use.parent, exp.Predicate)
            and _are_truths(use.strings or ["true"])
            and _are_truths(column.sample)
        )
        if truths and not kinds & {"VARCHAR", None}:  # which are saved as TRUE, True or true
            return f"CAST({column.present()} AS BOOLEAN)", "BOOLEAN"
        if any(is_number(kind or "") for kind in kinds):
            return numbers.exact_numbers(column, padded=True)
        if use.strings:
            if figures and (temporal := self._temporal(column, any(map(dates.zone, figures)), compact=date)):
                months = use.ordered and is_moment(temporal[1]) and all(map(_YEAR_FIRST.fullmatch, figures))
                return (f"CAST({temporal[0]} AS VARCHAR)", "VARCHAR") if months else temporal
            if use.ordered and all(map(_NUMBER.fullmatch, use.strings)):
                return self._in_order(column, use.strings)
            return None if use.shifted else text
        if kinds & {"VARCHAR", "BOOLEAN"} and not use.ordered:
            return lossless(self._ws, column.rows, column.cell) if "BOOLEAN" in kinds else text
        if not (use.ordered or isinstance(use.parent, exp.Predicate)):
            return None
        # Beside other text, all are numbers or dates, or none is.
        peers = [
            each for other in use.others for each in self._within(other) if each.node is other and is_text(each.kind)
        ]
        own, *rest = (self._natural(each, zoned=True) for each in (column, *map(self._text, peers)))
        if not use.ordered and any(kind == "VARCHAR" for _, kind in rest):
            return text
        listed = isinstance(use.parent, exp.In) and own[1] == "DOUBLE"  # a subquery lists codes, not amounts
        return text if listed else own

    def _in_order(self, column: TextColumn, bounds: list[str]) -> Typed:
        """Beside a number in quotes. Codes stay text; numbers with a word among them too, if that changes no answer."""
        try:
            sql, kind = numbers.exact_numbers(column)
        except numbers.NotNumbers as error:
            amount = numbers.readings(column, padded=True)[0]
            codes = column.example(f"regexp_full_match({column.cell}, '[A-Z-]*\\d+[A-Z][\\w-]*|[A-Z-]+\\d[\\w-]*')")
            if not codes and column.example(
                " OR ".join(f"({column.cell} < '{at}') <> ({amount} < {at})" for at in bounds)
            ):
                raise OptionError(f"{error.words} To compare it as text, cast it to VARCHAR.") from None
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

    def _kind(self, node: Node, as_text: _Mention | None = None) -> str | None:
        """The type that DuckDB gives an expression; None if it gives none, or that waits on a column of text."""
        kinds = self._kinds | ({as_text.start: "VARCHAR"} if as_text else {})

        def placeholder(each: Node) -> Node:
            starts = tree.starts(each) if isinstance(each, exp.Column | exp.Identifier) else ()
            if not starts or starts[0] not in self._mentions:
                return each
            return exp.var(f"CAST(NULL AS {kinds[starts[0]]})") if starts[0] in kinds else exp.null()

        probe = node.transform(placeholder).sql("duckdb")
        try:
            ((_, kind),) = self._ws.engine.describe(f"SELECT {probe}\n")
        except EngineError:
            return None
        waits = not as_text and any(each.start not in kinds for each in self._within(node))
        return None if waits and kind in ("INTEGER", '"NULL"') else kind


def _are_truths(values: list[str]) -> bool:
    return bool(values) and {value.lower() for value in values} <= {"true", "false"}
