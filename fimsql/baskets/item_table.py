"""Opens a table that has a row for each item, such as a taxonomy or a table of labels, and finds its key column."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from fimsql.db.query import Relation
from fimsql.db.workspace import Workspace
from fimsql.sources import SourceTable


@dataclass(frozen=True)
class ItemTable:
    table: SourceTable
    #: The column that identifies the items.
    key: str
    rows: Relation

    @classmethod
    def of(
        cls, ws: Workspace, table: SourceTable, key: str | None, item: str | None, aliases: Mapping[str, str]
    ) -> ItemTable:
        """By default the key is the column named like the data's `item`, or else the first."""
        same = (column for column in table.titles if item and column.casefold() == item.casefold())
        key = table.find(key, "item") if key else next(same, next(iter(table.titles)))
        if not aliases:
            return cls(table, key, table.rows)
        names = ws.load("aliases", {"code": "VARCHAR", "name": "VARCHAR"}, list(aliases.items()))
        return cls(table, key, ws.query("baskets/item_table", rows=table.rows, key=key, names=names))

    @property
    def others(self) -> list[str]:
        return [column for column in self.table.titles if column != self.key]
