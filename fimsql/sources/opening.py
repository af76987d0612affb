"""Telling what a source is, and opening it as a table."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from fimsql.db.engines.duckdb import DuckDB
from fimsql.db.names import table_name
from fimsql.db.workspace import Workspace, WorkTable
from fimsql.errors import EngineError, OptionError, SourceError, nearest
from fimsql.layouts import File
from fimsql.sources import objects
from fimsql.sources.basket_lines import read_baskets
from fimsql.sources.files import Input, as_utf8, input_files, open_files, pattern
from fimsql.sources.reading import Relation
from fimsql.sources.table import Table
from fimsql.sources.text_table import TextTable

_QUERY = re.compile(r"(?is)(?:\s|\(|--[^\n]*\n|/\*.*?\*/)*+(select|with|from|values|table|pivot|unpivot)[\s(*\"]")
_FILE_NAME = re.compile(r"(?i).*([/\\*?].*|\.(csv|tsv|txt|dat|parquet|json|jsonl|ndjson|xlsx|gz|zst|db|duckdb))")
_APPLIES = {
    "sheet": ("workbook",),
    "delimiter": ("text",),
    "encoding": ("text", "json"),
    "skip": ("text", "workbook"),
}


def open_table(ws: Workspace, source: object) -> Relation:
    """Any source as a plain table with typed columns."""
    table, _ = open_source(ws, source, lines=False)
    return table.whole() if isinstance(table, TextTable) else table.relation


def open_source(ws: Workspace, source: object, lines: bool | None, wanted: Collection[str] = ()) -> tuple[Table, bool]:
    """The table, and whether it is one of basket and item made from a list of baskets.

    `lines` tells whether the source is such a list, or is None if nobody said. It should have the `wanted` columns.
    """
    engine = ws.engine
    if not isinstance(engine, DuckDB):
        if not isinstance(source, str):
            raise SourceError(
                f"Inside this database the source is a table, a view or a SELECT, not a {type(source).__name__}. "
                "To mine a file or a data frame, leave out `connection=`."
            )
        return _query(ws, source) if _QUERY.match(source) else _named(ws, table_name(engine.dialect, source)), False

    if isinstance(source, str) and source != "-":
        if _QUERY.match(source) and not os.path.isfile(source):
            return _query(ws, source), False
        if table := _duckdb_table(ws, source):
            return table, False
    if isinstance(source, str | os.PathLike | File):
        return _files(ws, source if isinstance(source, File) else File(source), lines, wanted)
    if lines and hasattr(source, "iloc") and hasattr(source, "itertuples"):  # baskets padded with NaN
        source = source.itertuples(index=False, name=None)
    if objects.is_frame(source):
        return objects.open_frame(ws, engine, source), False
    if not isinstance(source, Iterable) or isinstance(source, Mapping | bytes) or hasattr(source, "read"):
        raise SourceError(
            f"A {type(source).__name__} is not a source. "
            "Give a table's name, a SELECT, a path, a data frame, a DuckDB relation or a list of baskets."
        )
    rows = list(source)
    if rows and all(isinstance(row, Mapping) for row in rows):
        return _json(ws, [Path(objects.dump_dicts(ws, rows))], "The list"), False
    if lines is False:
        raise SourceError(
            "A list of lists is read as baskets, and takes no `basket=`, `item=` or `layout=`. "
            "For a table, give a list of dicts or a data frame."
        )
    return objects.open_baskets(ws, rows), True


def _query(ws: Workspace, select: str) -> Table:
    select = re.sub(r";[;\s]*(--[^\n']*\s*)?\Z", "", select)
    ws.engine.describe(select)  # alone, so that it must be one whole SELECT
    sql = f"({select}\n)"
    return Table(Relation(sql, dict(ws.engine.describe(f"SELECT * FROM {sql} AS source"))))


def _named(ws: Workspace, sql: str) -> Table:
    return Table(Relation(sql, dict(ws.engine.describe(f"SELECT * FROM {sql}"))))


def _duckdb_table(ws: Workspace, name: str) -> Table | None:
    """The table or view of that name. The catalog must know it, as DuckDB would also read a file or a variable."""
    dialect = ws.engine.dialect
    if _FILE_NAME.fullmatch(name) and input_files(name):
        return None
    catalog = ws.engine.fetch(ws.sql("sources/catalog"))
    whole = any(table.lower() == name.lower() for table, _ in catalog)
    sql = dialect.quote(name) if whole or not catalog else table_name(dialect, name)
    views = [view for table, view in catalog if f".{sql}".lower().endswith(f".{dialect.quote(table)}".lower())]
    return replace(_named(ws, sql), stable=not any(views)) if views else None


def _files(ws: Workspace, file: File, lines: bool | None, wanted: Collection[str]) -> tuple[Table, bool]:
    inputs = open_files(ws, file)
    if not inputs:
        raise _not_found(ws, os.fspath(file.path))
    first = inputs[0]
    for setting, kinds in _APPLIES.items():
        if getattr(file, setting) is not None and first.kind not in kinds:
            raise OptionError(f"`{setting}=` does not apply to {first.name}, which is a {first.kind} file.")
    if first.kind == "parquet":
        return _parquet(ws, inputs, partitioned=not os.path.isfile(file.path)), False
    if first.kind != "workbook":
        inputs = [as_utf8(ws, source, file.encoding) for source in inputs]
    if first.kind == "json":
        return _json(ws, [source.path for source in inputs], first.name), False
    if lines or (lines is None and first.has_suffix(".dat")):
        return read_baskets(ws, inputs, file), True
    return TextTable(ws, inputs, file, wanted), False


def _parquet(ws: Workspace, inputs: Sequence[Input], partitioned: bool) -> Table:
    sql = (
        f"({ws.render('sources/parquet', paths=[pattern(source.path) for source in inputs], partitioned=partitioned)})"
    )
    return Table(Relation(sql, _columns(ws, sql, inputs[0].name, "Parquet")), stable=True)


def _json(ws: Workspace, paths: Sequence[Path], name: str) -> Table:
    def read(columns: dict[str, str] | None) -> WorkTable:
        scan = f"({ws.render('sources/json_scan', paths=list(map(pattern, paths)), columns=columns)})"
        return ws.make("sources/json_rows", scan=scan, columns=_columns(ws, scan, name, "JSON"))

    rows = read(None)
    kinds = dict(ws.engine.describe(f"SELECT * FROM {rows}"))
    for column in kinds:
        # DuckDB tells apart fields that differ only by case by adding _1 to the later one.
        stem = column.removesuffix("_1")
        if other := next(
            (each for each in kinds if each != stem and each.lower() == stem.lower() != column.lower()), None
        ):
            raise SourceError(f"{name} spells a field both {other} and {stem}. Spell it one way, or rename one.")
    doubles = [column for column, kind in kinds.items() if kind == "DOUBLE"]
    if doubles and any(rounded := ws.row("sources/json_rounded", rows=rows, columns=doubles)):
        kinds |= {column: "VARCHAR" for column, lossy in zip(doubles, rounded, strict=True) if lossy}
        rows = read(kinds)
    return Table(Relation(rows.name, kinds), stable=True)


def _columns(ws: Workspace, sql: str, name: str, kind: str) -> dict[str, str]:
    try:
        return dict(ws.engine.describe(f"SELECT * FROM {sql}"))
    except EngineError as error:
        raise SourceError(f"{name} cannot be read as {kind}.\n{error}") from None


def _not_found(ws: Workspace, name: str) -> SourceError:
    if "://" in name:
        return SourceError(
            "The source is a URL, which fimsql does not fetch. Download it, or give a SELECT that reads it."
        )
    if os.path.isdir(name):
        return SourceError(
            f"{name} is a folder with no Parquet files. Name a file, or a glob such as {Path(name, '*.csv')}."
        )
    tables = [table for table, _ in ws.engine.fetch(ws.sql("sources/catalog")) if not table.startswith("fimsql_")]
    if tables and not _FILE_NAME.fullmatch(name):
        shown = ", ".join(tables[:20]) + ", ..." * (len(tables) > 20)
        return SourceError(
            f"There is no table, view or file {name!r}.{nearest(name, tables)}\nThe tables found: {shown}."
        )
    folder, file = os.path.split(name)
    try:
        hint = nearest(file, os.listdir(folder or "."))
    except (OSError, ValueError):
        hint = ""
    table = "" if _FILE_NAME.fullmatch(name) else " If it is a table, name its database with `connection=`."
    return SourceError(f"There is no file {name!r}.{hint}{table}")
