"""DuckDB converts and writes results, whichever engine found them."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from fimsql.db.engines.base import Engine
from fimsql.db.engines.duckdb import DuckDB, OwnDuckDB
from fimsql.db.session import Session
from fimsql.spec.errors import optional

if TYPE_CHECKING:
    import pandas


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


def to_pandas(engine: Engine, select: str, names: Sequence[str]) -> pandas.DataFrame:
    """With Python's lists for arrays."""
    optional("pandas", "pandas")
    with in_duckdb(engine, select, names) as (local, select):
        frame: pandas.DataFrame = local.run(select, lambda result: result.df())
        for column, kind in local.describe(select):
            if kind.endswith("[]"):
                frame[column] = frame[column].map(_nested if kind.endswith("[][]") else _listed)
    return frame


def _listed(array: Any) -> Any:
    return array.tolist() if hasattr(array, "tolist") else array


def _nested(arrays: Any) -> list[Any]:
    return list(map(_listed, arrays))
