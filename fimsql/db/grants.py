"""Reading a table of which the user may select only some columns."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterable

from fimsql.db.engines.base import Database, Row
from fimsql.db.names import name_parts, table_name
from fimsql.spec.errors import EngineError


def granted_columns(database: Database, fetch: Callable[[str], Iterable[Row]], name: str, refusal: EngineError) -> str:
    """A SELECT of the columns that can be read, once `SELECT *` has met the `refusal`. That stands if there is none."""
    dialect, columns = database.dialect, []
    if not dialect.name:
        raise refusal
    table, bare = table_name(dialect, name), dialect.literal(name_parts(dialect, name)[-1])
    listed = f"SELECT column_name FROM information_schema.columns WHERE table_name = {bare} ORDER BY ordinal_position"
    with contextlib.suppress(EngineError):
        # The list also has the columns that may only be written, and those of other schemas' tables.
        for column in dict.fromkeys(dialect.quote(column) for (column,) in fetch(listed)):
            with contextlib.suppress(EngineError):
                database.describe(f"SELECT {column} FROM {table}")
                columns.append(column)
    if not columns:
        raise refusal
    return f"SELECT {', '.join(columns)} FROM {table}"
