"""Finding a column by the name that the user typed."""

from __future__ import annotations

from collections.abc import Collection

from fimsql.errors import SourceError, nearest
from fimsql.sources.reading import Relation


def find_column(relation: Relation, name: str, option: str) -> str:
    """The column that `option` names, whatever its letter case."""
    if name in relation.columns:
        return name
    for column in relation.columns:
        if column.casefold() == name.casefold():
            return column
    raise SourceError(
        f"`{option}={name}` names no column.{nearest(name, relation.columns)}\n{columns_found(relation.columns)}"
    )


def columns_found(columns: Collection[str]) -> str:
    return f"The columns found: {', '.join(columns)}."
