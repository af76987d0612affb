"""Table names as users type them."""

from __future__ import annotations

import re

from fimsql.db.dialect import Dialect

_PLAIN = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")


def table_name(dialect: Dialect, name: str) -> str:
    """Quote `table`, `schema.table` or `"Odd Name"` for the engine. What is no such name is taken as one identifier."""
    if dialect.name == "duckdb" and _PLAIN.fullmatch(name):
        return dialect.quote(name)  # spares importing sqlglot
    import sqlglot
    from sqlglot import exp

    speaker = sqlglot.Dialect.get_or_raise(dialect.name)
    try:
        parts = exp.to_table(name, dialect=speaker).parts
    except sqlglot.errors.SqlglotError:
        return dialect.quote(name)
    # The parser drops an alias or a comment in silence, so the parts must spell the whole name.
    if not all(isinstance(part, exp.Identifier) for part in parts) or name != ".".join(
        part.sql(dialect=speaker, comments=False) for part in parts
    ):
        return dialect.quote(name)
    return ".".join(dialect.quote(speaker.normalize_identifier(part).name) for part in parts)
