"""Adds each item's categories to its basket, so that rules can be found between categories as well as items.

A category becomes an item written level=name. All items are therefore turned into text.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from fimsql.baskets.item_table import ItemTable
from fimsql.baskets.transactions import Transactions
from fimsql.db.query import WorkTable
from fimsql.spec.arguments import texts
from fimsql.spec.errors import SourceError


def extend(
    transactions: Transactions, table: ItemTable, picked: Sequence[str], ignore_case: bool, checked: bool = True
) -> tuple[Transactions, tuple[str, ...]]:
    """Returns the transactions with the categories added, and the names of the taxonomy's levels.

    `picked` are the levels that the user chose, if any. If `checked`, a taxonomy with none of the items is refused.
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
