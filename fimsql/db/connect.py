"""Finds the engine for whatever was given as `connection`."""

from __future__ import annotations

import os
from pathlib import Path

import duckdb

from fimsql.db.engines.base import Engine
from fimsql.db.engines.duckdb import DuckDB, OwnDuckDB, RelationDuckDB
from fimsql.errors import EngineError, OptionError, SourceError


def connect(
    connection: object, source: object = None, memory_limit: str | None = None, threads: int | None = None
) -> Engine:
    """`source` matters where it brings its own connection, as a DuckDB relation does."""
    if connection is None and not isinstance(source, duckdb.DuckDBPyRelation):
        return OwnDuckDB(None, memory_limit, threads)
    if isinstance(connection, str | os.PathLike):
        return _open_file(Path(connection).expanduser(), memory_limit, threads)
    if memory_limit is not None or threads is not None:
        raise OptionError(
            "`memory_limit=` and `threads=` apply only to a DuckDB database that fimsql opens. "
            "It changes no setting of your connection: set them there."
        )
    if isinstance(connection, duckdb.DuckDBPyConnection):
        return DuckDB(connection)
    if connection is None and isinstance(source, duckdb.DuckDBPyRelation):
        return RelationDuckDB(source)
    raise OptionError(f"fimsql cannot mine inside a {type(connection).__name__}.")


def _open_file(path: Path, memory_limit: str | None, threads: int | None) -> Engine:
    if str(path) == ":memory:":
        return OwnDuckDB(None, memory_limit, threads)
    if not path.is_file():
        raise SourceError(f"There is no database file {path}.")
    try:
        return OwnDuckDB(path.resolve(), memory_limit, threads)
    except EngineError as error:
        if "already attached" in str(error):
            raise OptionError(f"{path} is already open in this program: pass that connection, not the path.") from None
        raise
