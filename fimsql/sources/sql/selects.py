"""DuckDB guesses the order of the dates in a file that a SELECT reads. Here they are read as in a named file."""

from __future__ import annotations

import re

import sqlglot
from sqlglot import exp

from fimsql.db.query import Query
from fimsql.db.session import Session
from fimsql.sources.columns import is_moment
from fimsql.sources.table import SourceTable
from fimsql.sources.values import dates, times
from fimsql.sources.values.text_column import TextColumn
from fimsql.spec.errors import EngineError, SourceError
from fimsql.spec.layouts import File

_ISO = re.compile(r"\d{4}-\d\d-\d\d(?!.*\.\d{7})")
_FILE = re.compile(r"(?i)([^/]*?)\.(?:[ct]sv|(jsonl?|ndjson))(\.\w+)?$")
_GUESSING = re.compile(r"(?is)read_(csv|json|ndjson)(?!.*(date|timestamp)_?format)")
# With these options every date stays text: no type for it may be chosen, or it fits no format.
_CSV = "auto_type_candidates = ['BOOLEAN', 'BIGINT', 'DOUBLE', 'TIME']"
_JSON = "dateformat = '!', timestampformat = '!'"


def with_our_dates(ws: Session, select: str, file: File) -> str:
    """The SELECT itself, unless one of its files has dates that DuckDB may misread."""
    try:
        tree, changed = sqlglot.parse_one(select, "duckdb"), False
    except sqlglot.errors.SqlglotError:
        if any(is_moment(kind) for _, kind in ws.engine.describe(select)):
            raise SourceError("The dates in this SELECT's files cannot be checked. Write it in plainer SQL.") from None
        return select
    for table in list(tree.find_all(exp.Table)):
        call = table.this.sql("duckdb") if table.this else ""
        if named := _FILE.search(".".join(part.name for part in table.parts)):
            call = f"read_{'json' if named[2] else 'csv'}({ws.dialect.literal(named.string)})"
        if (reader := _GUESSING.match(call)) and (rows := _read(ws, call, reader[1].lower() == "csv", file)):
            alias = table.args.get("alias") or ws.dialect.quote(named[1] if named else call.partition("(")[0])
            table.replace(exp.Subquery(this=exp.var(rows), alias=alias, joins=table.args.get("joins")))
            changed = True
    return tree.sql("duckdb") if changed else select


def _read(ws: Session, call: str, csv: bool, file: File) -> str | None:
    """A SELECT of the file's rows, if it needs one. Dates that are in doubt are an error only where they are used."""
    rows, cells, doubted = Query(f"SELECT * FROM {call[:-1]}, {_CSV if csv else _JSON})"), [], False
    try:
        guessed = {name: kind for name, kind in ws.columns(call).items() if is_moment(kind)}
        table = SourceTable(rows, ws.columns(rows) if guessed else {}, file=file)
    except EngineError:  # it was the name of a table
        return None
    for name in (name for name in guessed if table.columns.get(name) == "VARCHAR"):
        column = TextColumn.of(ws, table, name)
        sql = f"CAST({column.cell} AS {guessed[name]})"
        if not all(map(_ISO.match, column.sample)):
            doubted = True
            try:
                sql, _ = times.to_nanoseconds(column, dates.dates(column).instants())
            except SourceError as error:
                sql = f"CASE WHEN {column.cell} <> '' THEN error({ws.dialect.literal(error.words)}) ELSE {sql} END"
        cells.append(f"{sql} AS {ws.dialect.quote(name)}")
    return f"SELECT * REPLACE ({', '.join(cells)}) FROM {rows}" if doubted else None
