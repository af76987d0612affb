"""Rows of customer, time and item: as histories for sequences, or cut into sessions that stand for baskets."""

from __future__ import annotations

from dataclasses import replace

from fimsql.db.session import Session
from fimsql.sources import remote
from fimsql.sources.basket_rows import BasketRows
from fimsql.sources.columns import is_float, is_integer
from fimsql.sources.files.sequence_lines import open_sequences
from fimsql.sources.layouts.rows import read_rows
from fimsql.sources.sql.fields import field
from fimsql.sources.values.clock import Clock
from fimsql.spec.errors import OptionError, SourceError
from fimsql.spec.source import SourceSpec
from fimsql.spec.times import Duration


def load(ws: Session, spec: SourceSpec) -> BasketRows:
    """The baskets: as the source has them, or each customer's sessions, or each customer's whole history."""
    if spec.session_gap:
        return _sessions(ws, spec, spec.session_gap)
    return _histories(ws, spec) if spec.histories else remote.load(ws, spec)


def _sessions(ws: Session, spec: SourceSpec, gap: Duration) -> BasketRows:
    rows, clock = _timed(ws, remote.load(ws, replace(spec, basket=(spec.customer or "",))), spec.time or "")
    table = ws.make(
        "sources/events:sessions",
        rows=rows.table,
        others=[*(f"segment{at}" for at in range(1, len(rows.segments) + 1)), *rows.carried],
        clock=clock,
        gap=clock.ticks_in(gap),
    )
    return replace(rows, table=table, keys=(*rows.keys, "session"), integer_key=False, baskets_before_where=None)


def _histories(ws: Session, spec: SourceSpec) -> BasketRows:
    """With no column named, it is a file of sequences, or its columns have the options' own names."""
    unnamed = not (spec.customer or spec.time or spec.item or spec.layout)
    item = spec.item or (None if spec.layout else "item")
    named = replace(spec, basket=(spec.customer or "customer",), customer=None, time=spec.time or "time", item=item)
    try:
        table = open_sequences(ws, spec.source) if unnamed else None
        rows = read_rows(ws, table, named, field(table, "item", "item")) if table else remote.load(ws, named)
    except SourceError as error:
        if "names no column" not in error.words or (spec.customer and spec.time and (spec.item or spec.layout)):
            raise
        found = error.words.splitlines()[-1]
        raise OptionError(f"Name the columns, with `customer=COL`, `time=COL` and `item=COL`.\n{found}") from None
    return _timed(ws, rows, named.time or "")[0]


def _timed(ws: Session, rows: BasketRows, title: str) -> tuple[BasketRows, Clock]:
    """Without the rows that have no time."""
    clock = Clock(title, ws.kind(rows.table, "time"))
    if is_integer(clock.kind) and ws.row("sources/events:date_keys", rows=rows.table)[0]:
        raise SourceError(
            f"`time={title}` holds numbers that look like dates, such as 20240131, and would give wrong waits. "
            "Give an expression that makes dates of them; or, if they are plain numbers, one that subtracts the least."
        )
    timed = "time IS NOT NULL" + " AND NOT isnan(time)" * is_float(clock.kind)
    if untimed := int(ws.row("sources/events:untimed", rows=rows.table, timed=timed)[0]):
        rows = replace(rows, table=ws.query("sources/events:timed", rows=rows.table, timed=timed))
    return replace(rows, rows_without_time=untimed, clock=clock), clock
