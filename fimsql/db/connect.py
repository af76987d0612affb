"""Finds the engine for whatever was given as `connection`."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import Any

import duckdb

from fimsql.db import urls
from fimsql.db.engines import WAREHOUSES
from fimsql.db.engines.base import Engine, Warehouse
from fimsql.db.engines.duckdb import DuckDB, OwnDuckDB, RelationDuckDB
from fimsql.db.pull import DBAPI, Puller
from fimsql.spec.errors import EngineError, OptionError, SourceError


def connect(
    connection: Any,
    source: Any = None,
    memory_limit: str | None = None,
    threads: int | None = None,
    pull: bool = False,
) -> Engine:
    """`source` matters where it brings its own connection, as a DuckDB relation or a Spark DataFrame does."""
    if connection is None:
        connection = connection_of(source)
    if connection is None and pull:
        raise OptionError("`pull=True` copies from the database in `connection=`, which was not given.")
    if connection is None and not isinstance(source, duckdb.DuckDBPyRelation):
        return OwnDuckDB(None, memory_limit, threads)
    scheme = urls.scheme(connection)
    if isinstance(source, duckdb.DuckDBPyRelation) and not isinstance(connection, duckdb.DuckDBPyConnection | None):
        raise OptionError(
            "A DuckDB relation, such as dbt.ref() gives, has its own connection. Leave out `connection=`."
        )
    if not scheme and isinstance(connection, str | os.PathLike):
        return _open_file(Path(connection).expanduser(), memory_limit, threads)
    if pull and not isinstance(connection, duckdb.DuckDBPyConnection):
        return Puller(lambda: _warehouse(connection, scheme) or _other(connection), memory_limit, threads)
    if memory_limit is not None or threads is not None:
        raise OptionError(
            "`memory_limit=` and `threads=` apply only to a DuckDB database that fimsql opens, as with `pull=True`. "
            "It changes no setting of your connection: set them there."
        )
    if isinstance(connection, duckdb.DuckDBPyConnection):
        return DuckDB(connection)
    if connection is None:
        return RelationDuckDB(source)
    if engine := _warehouse(connection, scheme):
        return engine
    if not isinstance(source, str):
        raise OptionError(f"A {type(source).__name__} is not in that database. Leave out `connection=`.")
    raise OptionError(
        f"fimsql cannot mine inside a {_other(connection).driver} connection. "
        "Add `pull=True` to copy the columns needed out of it, and mine them here."
    )


def connection_of(source: object) -> object | None:
    """The connection behind a warehouse's own data frame."""
    return next(filter(None, (engine.connection_of(source) for engine in WAREHOUSES)), None)


def _warehouse(connection: Any, scheme: str | None) -> Warehouse | None:
    schemes = {name: engine for engine in WAREHOUSES for name in engine.schemes}
    if scheme in schemes:
        return urls.open_quietly(schemes[scheme].open, connection)
    if scheme:
        raise OptionError(
            f"`connection=` takes a database file, or a URL that starts with {', '.join(schemes)}; not {scheme}. "
            "For another database, pass its connection from Python with pull=True."
        )
    names = [f"{kind.__module__.partition('.')[0]}.{kind.__name__}" for kind in type(connection).__mro__]
    for engine in WAREHOUSES:
        if any(re.fullmatch(engine.connections, name) for name in names):
            return engine(connection)
    return None


def _other(connection: Any) -> DBAPI:
    if not hasattr(connection, "cursor"):
        raise OptionError(
            f"`connection=` takes a connection, a SparkSession, a file or a URL, not a {type(connection).__name__}."
            + " From SQLAlchemy, keep raw = engine.raw_connection() open, and give raw.driver_connection."
            * ("sqlalchemy" in type(connection).__module__)
        )
    return DBAPI(connection)


def _open_file(path: Path, memory_limit: str | None, threads: int | None) -> Engine:
    if str(path) == ":memory:":
        return OwnDuckDB(None, memory_limit, threads)
    if not path.is_file():
        raise SourceError(f"There is no database file {path}.")
    with path.open("rb") as file:
        if file.read(16) == b"SQLite format 3\0":
            return Puller(lambda: DBAPI.sqlite(path.resolve()), memory_limit, threads)
    try:
        return OwnDuckDB(path.resolve(), memory_limit, threads)
    except EngineError as error:
        if "already attached" in error.words:
            raise OptionError(f"{path} is already open in this program: pass that connection, not the path.") from None
        raise
