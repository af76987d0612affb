"""What an option such as `item` or `by` names: a column, or an expression."""

from __future__ import annotations

import re
from dataclasses import dataclass

from fimsql.sources.columns import match_title
from fimsql.sources.table import SourceTable

_SQL = re.compile(r"""(?i)[-+*/(|:%<>=,\[.'"]|\b(case|is|not|i?like|in|between|and|or)\b""")


@dataclass(frozen=True)
class Field:
    option: str
    #: The column's title, or the expression.
    title: str
    column: str | None


def may_be_sql(entry: str) -> bool:
    return bool(_SQL.search(entry))


def field(table: SourceTable, entry: str, option: str) -> Field:
    """A column's own name comes first, however odd it is."""
    for name in (entry, entry.strip(), re.sub(r'\A"(.*)"\Z', r"\1", entry.strip())):
        if match_title(table.titles, name) or not may_be_sql(name):
            column = table.find(name, option)
            return Field(option, table.titles[column], column)
    return Field(option, entry.strip(), None)
