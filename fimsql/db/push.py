"""Sends rows from a DuckDB to another database, with their types."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from fimsql.db.engines.base import Engine, Row, Store

T = TypeVar("T")
_LOADED_AS = dict.fromkeys(("TINYINT", "SMALLINT", "INTEGER", "BIGINT"), "BIGINT") | {"DOUBLE": "DOUBLE"}


def push(
    local: Engine, select: str, store: Store, load: Callable[[Mapping[str, str], Sequence[Row]], T]
) -> tuple[T, dict[str, str]]:
    """Have `load` make a work table of the rows. Gives it, and the store's SQL for each column there, by its name."""
    columns = local.describe(select)
    loaded = {f"c{at}": _LOADED_AS.get(kind, "VARCHAR") for at, (_, kind) in enumerate(columns)}
    cells = (
        f"CAST({f'to_json({cell})' if kind.endswith(']') else cell} AS {loaded[cell]})"
        for cell, (_, kind) in zip(loaded, columns, strict=True)
    )
    table = load(loaded, local.fetch(f"SELECT {', '.join(cells)} FROM ({select}) AS pushed({', '.join(loaded)})"))
    return table, {
        name: cell if kind == loaded[cell] else store.typed(cell, kind)
        for cell, (name, kind) in zip(loaded, columns, strict=True)
    }
