"""Brings a source to the engine that mines: pulled out of another database, or loaded into a warehouse if small."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Mapping
from dataclasses import replace

from fimsql import sources
from fimsql.db.engines.base import Warehouse
from fimsql.db.engines.duckdb import OwnDuckDB
from fimsql.db.engines.spark import Spark, is_spark_frame
from fimsql.db.names import table_name
from fimsql.db.pull import Puller
from fimsql.db.workspace import Workspace
from fimsql.errors import EngineError, OptionError, SourceError
from fimsql.layouts import Attributes, OneHot
from fimsql.sources import BasketRows, Reading, Relation
from fimsql.sources.opening import _QUERY
from fimsql.sources.table import Table
from fimsql.sources.user_sql import by_column, value_expression

#: The most rows of a file or a frame that are sent to a warehouse.
MAX_LOADED = 200_000


def baskets(ws: Workspace, source: object, reading: Reading) -> BasketRows:
    """`sources.load`, wherever the source is."""
    source = _registered(ws, source)
    if isinstance(ws.engine, Puller | Warehouse) and _is_local(source):
        raise SourceError(
            "In this database the source is a table, a view or a SELECT. "
            "To mine a file, a list or a data frame, leave out `connection=`."
        )
    if not isinstance(ws.engine, Puller):
        return sources.load(ws, source, reading)

    remote = _Remote(ws, ws.engine, str(source))
    keys = [remote.table.find(name, "basket") for name in reading.basket]
    by = {entry: by_column(remote.table, entry) for entry in reading.by}
    computed = {entry.strip(): remote.checked("by", entry) for entry, column in by.items() if column is None}
    where = remote.checked("where", reading.where) if reading.where and reading.where.strip() else None
    segments = remote.named([column for column in by.values() if column]) | computed
    amount = value_expression(remote.table, reading)
    carried = [remote.table.find(name, role) for role, name in reading.carry.items() if role != "value" or not amount]
    columns = remote.named([*keys, *_item_columns(remote.table, reading), *carried]) | segments
    columns |= {amount: remote.checked("value", amount)} if amount else {}
    if not reading.layout and not (keys and reading.item):  # to be refused, with the columns found and no wait
        columns, where = remote.named(list(remote.table.titles)), "1 = 0"
    rows = sources.load(ws, remote.pull(columns, where), replace(reading, where=None))
    return replace(rows, baskets_before_where=remote.count(keys, segments)) if where else rows


def small_table(ws: Workspace, source: object, option: str) -> object:
    """A taxonomy or a table of labels, as a source that the engine can open."""
    if is_spark_frame(source) or not (isinstance(ws.engine, Warehouse) and _is_local(source)):
        return in_reach(ws, source, option)
    with contextlib.closing(Workspace(OwnDuckDB())) as local:
        table = sources.open_table(local, source)
        texts = ", ".join(f"CAST({local.engine.dialect.quote(name)} AS VARCHAR)" for name in table.columns)
        rows = local.engine.fetch(f"SELECT {texts} FROM {table.sql} LIMIT {MAX_LOADED + 1}")
    if len(rows) > MAX_LOADED:
        raise SourceError(f"`{option}=` has over {MAX_LOADED:,} rows. Load it into the database, and name that table.")
    loaded = ws.load(option, {f"c{at}": "VARCHAR" for at in range(len(table.columns))}, rows)
    columns = ", ".join(f"c{at} AS {ws.engine.dialect.quote(name)}" for at, name in enumerate(table.columns))
    return f"SELECT {columns} FROM {loaded}"


def in_reach(ws: Workspace, source: object, option: str) -> object:
    """Any other table, as a source that the engine can open. One in the database that is pulled from comes whole."""
    source = _registered(ws, source)
    if isinstance(ws.engine, Warehouse) and _is_local(source):
        raise SourceError(f"Here `{option}=` must be a table in the database. Save it there, or add `pull=True`.")
    if not isinstance(ws.engine, Puller) or _is_local(source):
        return source
    remote = _Remote(ws, ws.engine, str(source))
    return remote.pull(remote.named(list(remote.table.titles)), None)


def _is_local(source: object) -> bool:
    if not isinstance(source, str):
        return True
    # A bare name is a table's, even beside a file or a folder of that name.
    return source == "-" or (("." in source or os.sep in source) and bool(sources.input_files(source)))


def _registered(ws: Workspace, source: object) -> object:
    """A Spark DataFrame as the name of a view."""
    engine = ws.engine.remote if isinstance(ws.engine, Puller) else ws.engine
    if not is_spark_frame(source):
        return source
    if not isinstance(engine, Spark):
        raise SourceError("A Spark DataFrame can be used only where the baskets are in Spark too.")
    return ws.cleanup.enter_context(engine.view(ws.name("frame"), source))


def _item_columns(table: Table, reading: Reading) -> list[str]:
    layout = reading.layout
    if isinstance(layout, OneHot | Attributes) and layout.columns:
        picked = [layout.columns] if isinstance(layout.columns, str) else layout.columns
        return [table.find(name, "column") for name in picked]
    return [table.find(reading.item, "item")] if reading.item else list(table.titles)


class _Remote:
    """A table or a SELECT in the database that is pulled from. All SQL here is in that database's own dialect."""

    def __init__(self, ws: Workspace, puller: Puller, source: str) -> None:
        self._ws, self._puller, self._remote = ws, puller, puller.remote
        dialect = self._remote.dialect
        if _QUERY.match(source):
            self._from = f"({source.strip().rstrip(';')}\n) pulled"
        else:
            self._from = table_name(dialect, source) if dialect.name else source
        self.table = Table(Relation(self._from, dict(self._remote.describe(f"SELECT * FROM {self._from}"))))

    def named(self, columns: list[str]) -> dict[str, str]:
        return {column: self._remote.dialect.quote(column) for column in columns}

    def checked(self, option: str, sql: str) -> str:
        sql = sql.strip().rstrip(";")
        select = "SELECT 1 AS one FROM {1} WHERE {0}" if option == "where" else "SELECT {0}\n AS one FROM {1}"
        try:
            for spelling in (sql, f"({sql}\n)"):  # so that it can neither close our parenthesis nor add clauses
                self._remote.describe(select.format(spelling, self._from))
        except EngineError as error:
            raise OptionError(f"`{option}=` cannot take {sql!r}. {error}") from None
        return f"({sql}\n)"

    def pull(self, columns: Mapping[str, str], where: str | None) -> str:
        select = self._select(list(columns.values()), where)
        name = self._ws.name("pulled")  # which goes with the private database
        return self._ws.run("pull", select, lambda: self._puller.pull(name, select, list(columns)))

    def count(self, keys: list[str], segments: Mapping[str, str]) -> int:
        """All the baskets, whether or not they were pulled."""
        quoted = list(self.named(keys).values())
        rows = self._from
        if keys:
            keyed = " AND ".join(f"{key} IS NOT NULL" for key in quoted)
            rows = f"({self._select([*quoted, *segments.values()], keyed, 'DISTINCT ')}) baskets"
        (((count,),),) = self._remote.stream(f"SELECT COUNT(*) FROM {rows}")
        return int(count)

    def _select(self, columns: list[str], where: str | None, distinct: str = "") -> str:
        aliased = ", ".join(f"{sql} AS fimsql_{at}" for at, sql in enumerate(columns))
        return f"SELECT {distinct}{aliased} FROM {self._from}" + (f" WHERE {where}" if where else "")
