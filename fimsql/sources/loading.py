"""From a source and a layout to a row per basket and item."""

from __future__ import annotations

import os
from pathlib import Path

import duckdb

from fimsql.db.engines.duckdb import DuckDB, RelationDuckDB
from fimsql.db.names import table_name
from fimsql.db.workspace import Workspace
from fimsql.errors import OptionError
from fimsql.layouts import File
from fimsql.sources.columns import columns_found, find_column
from fimsql.sources.reading import BasketRows, Reading, Relation


def input_files(source: object) -> list[Path]:
    source = source.path if isinstance(source, File) else source
    return [Path(source)] if isinstance(source, str | os.PathLike) and os.path.isfile(source) else []


def open_table(ws: Workspace, source: object) -> Relation:
    engine = ws.engine
    if files := input_files(source):
        sql = engine.dialect.literal(str(files[0]))
    elif isinstance(source, str):
        query = source.lower().split()[0] in ("select", "with", "from")
        sql = f"({source}\n)" if query else table_name(engine.dialect, source)
    elif isinstance(engine, RelationDuckDB) and isinstance(source, duckdb.DuckDBPyRelation):
        sql = engine.view
    else:
        assert isinstance(engine, DuckDB)
        engine.connection.register(sql := ws.name("frame"), source)
        ws.cleanup.callback(engine.connection.unregister, sql)
    return Relation(sql, dict(engine.describe(f"SELECT * FROM {sql}")))


def load(ws: Workspace, source: object, reading: Reading) -> BasketRows:
    if isinstance(source, list | tuple):
        pairs = [(number, item) for number, basket in enumerate(source, 1) for item in basket or [None]]
        kind = "BIGINT" if all(isinstance(item, int | None) for _, item in pairs) else "VARCHAR"
        return BasketRows(ws.load("rows", {"key1": "BIGINT", "item": kind}, pairs), ("basket",), True, kind)
    if (files := input_files(source)) and (reading.layout == "baskets" or ".dat" in files[0].suffixes):
        numbers = ".dat" in files[0].suffixes
        kind, path = "BIGINT" if numbers else "VARCHAR", ws.engine.dialect.literal(str(files[0]))
        table = ws.make_from(
            "rows",
            f"SELECT key1, CAST(nullif(trim(item), '') AS {kind}) AS item FROM (SELECT row_number() OVER () AS key1, "
            f"unnest(string_split(trim(line), '{' ' if numbers else ','}')) AS item FROM read_csv({path}, "
            "columns={'line': 'VARCHAR'}, delim=chr(1), quote='', auto_detect=false) WHERE line <> '')",
        )
        return BasketRows(table, ("basket",), True, kind)
    relation = open_table(ws, source)
    if not reading.basket or not reading.item:
        raise OptionError(f"Name the columns with `basket=` and `item=`.\n{columns_found(relation.columns)}")
    keys = tuple(find_column(relation, key, "basket") for key in reading.basket)
    item = find_column(relation, reading.item, "item")
    table = ws.make(
        "sources/rows",
        source=relation.sql,
        keys=keys,
        item=item,
        text=relation.columns[item] == "VARCHAR",
        segments=reading.by,
        where=reading.where or "TRUE",
        carry={role: find_column(relation, column, role) for role, column in reading.carry.items()},
    )
    integer = len(keys) == 1 and relation.columns[keys[0]] in ("INTEGER", "BIGINT")
    return BasketRows(table, keys, integer, relation.columns[item], reading.by, tuple(reading.carry))
