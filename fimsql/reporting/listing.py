"""A result's first rows as text, for the macro `listing` in parts.html."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from fimsql.db.engines.base import Row
from fimsql.output.display import cell, footer, printable
from fimsql.output.table import PREVIEW_ROWS, Table
from fimsql.reporting.content import Content
from fimsql.reporting.wording import percent
from fimsql.spec.wording import as_flags

_ITEM_COLUMNS = ("antecedent", "consequent", "related", "item", "substitute", "companion")


@dataclass(frozen=True)
class Listing:
    titles: list[str]
    #: For each column, whether it holds numbers.
    numeric: list[bool]
    rows: list[list[str]]
    #: How many rows there are, and the table's summary.
    notes: list[str]

    @classmethod
    def of(cls, content: Content, table: Table, titles: Mapping[str, str], most: int = PREVIEW_ROWS) -> Listing:
        """`titles` has the heading of each column to show. The segments' columns come before them."""
        columns = table.columns
        by = columns[: len(content.mined.data.source.segments)] if "baskets" in columns else []
        shown = {column: printable(column) for column in by} | dict(titles)
        rows = [dict(zip(columns, row, strict=True)) for row in _first(table, most)]
        return cls(
            list(shown.values()),
            [any(isinstance(row[column], int | float) for row in rows) for column in shown],
            [[str(row[key]) if key in by else _text(content, key, row[key]) for key in shown] for row in rows],
            [
                f"{footer(len(rows), len(table), table.kind)}.",
                *map(content.reworded, as_flags(table.summary).splitlines()),
            ],
        )


def _first(table: Table, most: int) -> list[Row]:
    """Of the items' companions, the bestsellers' come first."""
    if table.kind != "companions":
        return table.preview(most)
    ws, view = table._ws, table._view
    return ws.engine.fetch(ws.sql(replace(view, order=(("baskets", True), *view.order)).select(ws, True, most)))


def _text(content: Content, column: str, value: Any) -> str:
    if value is None:
        return ""
    if column in _ITEM_COLUMNS:
        return _names(content, value)
    if column.startswith("adjusted_lift"):
        return content.mined.scale.figure(value)
    return percent(value) if column.startswith(("confidence", "support")) else cell(column, value)


def _names(content: Content, value: object) -> str:
    if isinstance(value, list):
        return " + ".join(_names(content, part) for part in value)
    item = content.items.get(str(value))
    return item.name if item else printable(str(value))
