"""DuckDB converts and writes results, whichever engine found them."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any

from fimsql.db.engines.base import Engine
from fimsql.db.engines.duckdb import DuckDB, OwnDuckDB
from fimsql.db.session import Session


def private_session() -> contextlib.closing[Session]:
    """In a DuckDB of its own."""
    return contextlib.closing(Session(OwnDuckDB()))


@contextlib.contextmanager
def in_duckdb(engine: Engine, select: str, names: Sequence[str]) -> Iterator[tuple[DuckDB, str]]:
    """A DuckDB that has the rows, and their SELECT there."""
    if isinstance(engine, DuckDB):
        yield engine, select
        return
    with contextlib.closing(OwnDuckDB()) as local, local.register("result", engine.arrow(select).rename_columns(names)):
        yield local, "SELECT * FROM result"


def scalars_to_pandas(table: object) -> Any:
    """An Arrow table as a frame, with the types that DuckDB's users know."""
    with contextlib.closing(OwnDuckDB()) as local, local.register("result", table):
        return local.run("SELECT * FROM result", lambda result: result.df())
