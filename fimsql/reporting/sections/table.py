"""The table of patterns."""

from __future__ import annotations

from typing import Any

from fimsql.reporting import rows
from fimsql.reporting.columns import columns_of
from fimsql.reporting.content import Content


def build(content: Content) -> dict[str, Any]:
    columns = columns_of(content)
    sort, falling = content.sort
    return {
        "patterns": content.patterns,
        "columns": columns,
        "sort": sort,
        "sort_title": next((column.title for column in columns if column.key == sort), sort),
        "falling": falling,
        "rules": len(content.mined.rules),
        "shown": content.rules_shown,
        "leading": min(content.rules_shown, rows.MOST_RULES),
    }
