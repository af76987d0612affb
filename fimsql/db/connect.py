"""Finds the engine for whatever was given as `connection`."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import Any

import duckdb

from fimsql.db import urls
from fimsql.db.engines.base import Engine, Warehouse
from fimsql.db.engines.duckdb import DuckDB, OwnDuckDB, RelationDuckDB
from fimsql.db.engines.postgres import Postgres
from fimsql.db.engines.snowflake import Snowflake
from fimsql.db.engines.spark import Spark, is_spark_frame
from fimsql.db.pull import DBAPI, Puller
from fimsql.errors import EngineError, OptionError, SourceError

#: By the scheme of a URL,
SCHEMES: dict[str, type[Warehouse]] = {
    "postgresql": Postgres,
    "postgres": Postgres,
    "sc": Spark,
    "snowflake": Snowflake,
}
#: and by the package and class of a connection, so that no driver is imported to tell.
CLASSES: dict[str, type[Warehouse]] = {
    r"psycopg\.Connection": Postgres,
    r"pyspark\.SparkSession": Spark,
    r"snowflake\.(Snowflake)?Connection|fakesnow\.FakeSnowflakeConnection": Snowflake,
}


def connect(
    connection: Any,
    source: Any = None,
    memory_limit: str | None = None,
    threads: int | None = None,
    pull: bool = False,
) -> Engine:
    """`source` matters where it brings its own connection, as a DuckDB relation or a Spark DataFrame does."""
    if connection is None and is_spark_frame(source):
        connection = source.sparkSession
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


def _warehouse(connection: Any, scheme: str | None) -> Warehouse | None:
    if scheme in SCHEMES:
        return urls.open_quietly(SCHEMES[scheme].open, connection)
    if scheme:
        raise OptionError(
            f"`connection=` takes a database file, or a URL that starts with {', '.join(SCHEMES)}; not {scheme}. "
            "For another database, pass its connection from Python with pull=True."
        )
    names = [f"{kind.__module__.partition('.')[0]}.{kind.__name__}" for kind in type(connection).__mro__]
    for pattern, engine in CLASSES.items():
        if any(re.fullmatch(pattern, name) for name in names):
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
