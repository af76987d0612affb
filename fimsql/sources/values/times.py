"""The column that `time=` names, read with no digit lost: by the rules for dates and numbers, or by `time_format=`."""

from __future__ import annotations

from fimsql.db.local import private_session
from fimsql.db.query import Relation
from fimsql.db.session import Session
from fimsql.sources.columns import Typed, is_float, is_integer, is_number, is_text
from fimsql.sources.table import MAX_LOADED, SourceTable
from fimsql.sources.values import dates, numbers
from fimsql.sources.values.text_column import TextColumn
from fimsql.spec.errors import EngineError, OptionError, SourceError

NAME_THE_FORMAT = "Say how it is written, as in `time_format=%Y%m%d` or `time_format=epoch_ms`."
_OTHER_WAYS = "Give `time=` an expression that makes timestamps in this database, or add `pull=True`."


def from_text(column: TextColumn, counted: bool) -> Typed:
    """`counted` says that they are numbers."""
    try:
        if not counted and dates.holds_dates(column, compact=True):
            return to_nanoseconds(column, dates.dates(column).instants())
        return dates.times(column) or numbers.exact_numbers(column, padded=True, decimals=True)
    except SourceError as error:
        words = error.words.replace("which is not a number", "which is no number, nor a date of a known form")
        raise SourceError(error.words if counted else f"{words}\n{NAME_THE_FORMAT}") from None


def to_nanoseconds(column: TextColumn, read: Typed) -> Typed:
    """With the digits that are finer than a microsecond, if it has any."""
    finer = column.ws.expression("sources/values/times:finer", cell=column.cell)
    if not column.example(f"{finer} > 0"):
        return read
    return f"make_timestamp_ns(epoch_ns({read[0]}) + {finer})", "TIMESTAMP_NS"


def exact_number(ws: Session, cell: str, kind: str) -> str:
    """As an integer or a decimal, in which 0.1 + 0.2 is 0.3."""
    digits = ws.dialect.float_digits.format(cell) if is_float(kind) else cell
    return f"CAST({digits} AS {'BIGINT' if is_integer(kind) else 'DECIMAL(30, 9)'})"


def by_format(ws: Session, rows: Relation, title: str, form: str, table: SourceTable) -> Relation:
    """The rows with their `time` read by a strptime format. DuckDB reads it for every engine, so that all agree."""
    kind = ws.kind(rows, "time")
    if not (is_text(kind) or is_number(kind)):  # it holds times already
        return rows
    text = exact_number(ws, "r.time", kind) if is_number(kind) else "r.time"
    texts = ws.make("sources/values/times:texts", rows=rows, text=text)
    if ws.engine.reads_files:
        moments = _moments(ws, texts, title, form, table)
    elif texts.rows > MAX_LOADED:
        raise OptionError(f"Here `time_format=` reads {MAX_LOADED:,} different times at most. {_OTHER_WAYS}")
    else:
        with private_session() as local:
            here = local.load("texts", {"written": "VARCHAR"}, ws.fetch("db/relations:all", rows=texts))
            read = _moments(local, here, title, form, table)
            found = local.fetch("sources/values/times:recast", moments=read, kind="VARCHAR")
        if any(len(moment) > len("2024-01-31 12:00:00.123456") for _, moment in found):
            raise OptionError(f"Here `time_format=` cannot keep nanoseconds. {_OTHER_WAYS}")
        loaded = ws.load("moments", {"written": "VARCHAR", "moment": "VARCHAR"}, found)
        moments = ws.make("sources/values/times:recast", moments=loaded, kind="TIMESTAMP")
    names = [name for name in ws.columns(rows) if name.lower() != "time"]
    return ws.make("sources/values/times:joined", rows=rows, names=names, text=text, moments=moments)


def _moments(ws: Session, texts: Relation, title: str, form: str, table: SourceTable) -> Relation:
    column = TextColumn(ws, table, texts, "trim(written)", f"`time={title}`")
    stamp = ws.expression("sources/values/times:parsed", cell=column.cell, form=form.replace(".%n", ".%f"))
    try:
        ws.engine.describe(f"SELECT {stamp} FROM {texts}")
    except EngineError as error:
        raise OptionError(f"`time_format={form}` is no strptime format: {error.words.partition(': ')[2]}") from None
    if odd := column.misfits([stamp])[0]:
        blank = column.as_blank(odd)
        raise SourceError(f"{column.subject} holds {odd[:60]!r}, which does not fit `time_format={form}`.{blank}")
    moment, _ = to_nanoseconds(column, (stamp, "TIMESTAMP"))
    return ws.make("sources/select", source=texts, columns={"written": "written", "moment": moment}, where=None)
