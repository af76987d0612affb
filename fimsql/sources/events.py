"""Rows of customer, time and item: as histories for sequences, or cut into sessions that stand for baskets."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace

from fimsql.db.session import Session
from fimsql.sources import remote
from fimsql.sources.basket_rows import BasketRows
from fimsql.sources.columns import is_float, is_integer, is_moment, is_number
from fimsql.sources.edges import load_edges
from fimsql.sources.files.sequence_lines import open_sequences
from fimsql.sources.frames import is_frame
from fimsql.sources.layouts.rows import read_rows
from fimsql.sources.sql.fields import field
from fimsql.sources.values.times import NAME_THE_FORMAT, exact_number
from fimsql.spec.errors import OptionError, SourceError
from fimsql.spec.layouts import Baskets, Paths
from fimsql.spec.source import SourceSpec
from fimsql.spec.times import EPOCHS, Clock, Duration


def load(ws: Session, spec: SourceSpec) -> BasketRows:
    """The baskets: as the source has them, or each customer's sessions, or each customer's whole history."""
    if spec.edges:
        return load_edges(ws, spec, spec.edges)
    if spec.session_gap:
        return _sessions(ws, spec, spec.session_gap)
    return _histories(ws, spec) if spec.histories else remote.load(ws, spec)


def _sessions(ws: Session, spec: SourceSpec, gap: Duration) -> BasketRows:
    rows, clock = _timed(ws, remote.load(ws, replace(spec, basket=(spec.customer or "",))), spec)
    table = ws.make(
        "sources/events:sessions",
        rows=rows.table,
        others=[*(f"segment{at}" for at in range(1, len(rows.segments) + 1)), *rows.carried],
        clock=clock,
        gap=clock.ticks_in(gap),
    )
    return replace(rows, table=table, keys=(*rows.keys, "session"), integer_key=False, baskets_before_where=None)


def _histories(ws: Session, spec: SourceSpec) -> BasketRows:
    """With no column named, it is a file of sequences, a list of paths, or has columns with the options' own names."""
    unnamed = not (spec.customer or spec.time or spec.item)
    if unnamed and not spec.layout and _is_plain_list(spec.source):
        spec = replace(spec, source=(listed := list(spec.source)))  # type: ignore[call-overload]
        spec = spec if any(isinstance(row, Mapping) for row in listed) else replace(spec, layout=Paths())
    if _has_layout(spec, Baskets):
        raise OptionError("`layout=baskets` has no order. If each line is one customer's path, use `layout=paths`.")
    paths, item = _has_layout(spec, Paths), spec.item or (None if spec.layout else "item")
    named = replace(spec, basket=(spec.customer or "customer",), customer=None, time=spec.time or "time", item=item)
    if unnamed and (paths or not spec.layout) and (table := open_sequences(ws, spec.source, only_spmf=paths)):
        return _timed(ws, read_rows(ws, table, named, field(table, "item", "item")), named)[0]
    if paths:
        return _paths(ws, spec)
    try:
        rows = remote.load(ws, named)
    except SourceError as error:
        if "names no column" not in error.words or (spec.customer and spec.time and (spec.item or spec.layout)):
            raise
        raise OptionError(
            "Name the columns, with `customer=COL`, `time=COL` and `item=COL`. If each line or row is one customer's "
            f"ordered list, use `layout=paths` instead.\n{error.words.splitlines()[-1]}"
        ) from None
    return _timed(ws, rows, named)[0]


def _paths(ws: Session, spec: SourceSpec) -> BasketRows:
    if spec.time or spec.time_format:
        raise OptionError(
            f"`layout=paths` takes no `{'time' if spec.time else 'time_format'}=`: the time is the place in the list. "
            "If each list is one event, use `layout=lists`."
        )
    rows = remote.load(ws, replace(spec, basket=(spec.customer,) if spec.customer else (), customer=None))
    return rows if rows.clock else _timed(ws, rows, replace(spec, time="the times given"))[0]


def _is_plain_list(source: object) -> bool:
    return isinstance(source, Iterable) and not (
        isinstance(source, str | bytes | os.PathLike | Mapping) or is_frame(source) or hasattr(source, "read")
    )


def _has_layout(spec: SourceSpec, layout: type) -> bool:
    return isinstance(spec.layout, layout) or str(spec.layout).lower() == layout.__name__.lower()


def _timed(ws: Session, rows: BasketRows, spec: SourceSpec) -> tuple[BasketRows, Clock]:
    """Without the rows that have no time."""
    kind = ws.kind(rows.table, "time")
    clock = _clock(ws, spec, kind)
    timed = "time IS NOT NULL" + " AND NOT isnan(time)" * is_float(kind)
    (untimed,) = ws.row("sources/select", source=rows.table, columns={"n": "count(*)"}, where=f"NOT ({timed})")
    table = ws.query("sources/select", source=rows.table, columns={"": "*"}, where=timed) if untimed else rows.table
    count, daylike, others = map(int, ws.row("sources/events:days", rows=table, clock=clock))
    if not clock.dated and daylike > 2 * others:
        raise SourceError(
            f"`time={clock.title}` holds numbers that look like dates, such as 20240131 or 202401, and would give "
            f"wrong waits. {NAME_THE_FORMAT} If they are plain numbers, give an expression that subtracts the least."
        )
    clock = replace(clock, whole_days=clock.dated and 0 < count == daylike, empty=not count)
    return replace(rows, table=table, rows_without_time=int(untimed), clock=clock), clock


def clock_of(ws: Session, rows: BasketRows, spec: SourceSpec) -> Clock:
    """For baskets that carry a time, which may be blank in some."""
    kind = ws.kind(rows.table, "time")
    clock = _clock(ws, spec, kind)
    return replace(clock, ticks=f"CASE WHEN NOT isnan(time) THEN {clock.ticks} END") if is_float(kind) else clock


def _clock(ws: Session, spec: SourceSpec, kind: str) -> Clock:
    # Only numbers that count from 1970 have a known number to the second.
    title, per_second = spec.time or "", EPOCHS.get(spec.time_format or "")
    if kind == "TIME":
        raise SourceError(f"`time={title}` holds only times of day. Add the date, as in `time='day + hour'`.")
    if kind.endswith("_NS") or (ws.dialect.nanoseconds and kind.startswith("TIMESTAMP")):
        return Clock(title, "CAST(epoch_ns(time) AS DECIMAL(30, 0))", 10**9)
    if is_moment(kind) or kind == "INTERVAL":
        return Clock(title, "epoch_us(time)", 10**6)
    if not is_number(kind):
        raise SourceError(f"`time={title}` holds {kind}, not dates, timestamps or numbers.")
    return Clock(title, exact_number(ws, "time", kind), per_second, whole_ticks=is_integer(kind))
