"""Adds each item's categories to its basket."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from fimsql.baskets.transactions import Transactions
from fimsql.db.query import Relation, WorkTable
from fimsql.db.workspace import Workspace
from fimsql.sources import SourceTable
from fimsql.spec.arguments import texts
from fimsql.spec.errors import SourceError


@dataclass(frozen=True)
class ItemTable:
    """A table about items, such as their categories or their names."""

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
        return cls(table, key, ws.query("baskets/taxonomy:aliased", rows=table.rows, key=key, names=names))

    @property
    def others(self) -> list[str]:
        return [column for column in self.table.titles if column != self.key]


def extend(
    transactions: Transactions, table: ItemTable, picked: Sequence[str], ignore_case: bool, checked: bool = True
) -> tuple[Transactions, tuple[str, ...]]:
    """The transactions with every item as text and joined by its ancestors; and the names of the levels.

    If `checked`, the table must have some of the items.
    """
    ws, key = transactions.ws, table.key
    levels = tuple(table.table.find(level, "level") for level in texts(picked)) or tuple(table.others)
    if not levels or key in levels:
        raise SourceError(f"A taxonomy needs the items' column ({key}), and then another column for each level.")

    if not picked and len(levels) > 2:
        ws.note(f"Every other column of the taxonomy is a level: {', '.join(levels)}. `level=` picks some.")
    binary = ws.dialect.binary_text
    paths = ws.make(
        "baskets/taxonomy:paths",
        table=table,
        levels=levels,
        counts=transactions.item_counts,
        fold=ignore_case,
        binary=binary,
    )
    missing, items = ws.row("baskets/probes:coverage", counts=transactions.item_counts, paths=paths)
    if checked and items and missing == items:
        raise SourceError(f"None of the items is in the taxonomy's column {key}. Its first column must hold the items.")
    if missing:
        ws.note(f"{missing:,} of {items:,} items are not in the taxonomy, and have no category.")
    return with_ancestors(transactions, ws.make("baskets/taxonomy:ancestors", paths=paths, levels=len(levels))), levels


def with_ancestors(transactions: Transactions, ancestors: WorkTable) -> Transactions:
    ws, shape = transactions.ws, {"ancestors": ancestors, "binary": transactions.ws.dialect.binary_text}
    rows = ws.query("baskets/taxonomy:rows", rows=transactions.rows, carried=transactions.carried, **shape)
    counts = ws.make("baskets/taxonomy:item_counts", counts=transactions.item_counts, **shape)
    return replace(transactions, rows=rows, ancestors=ancestors).counted_as(counts)
