"""Adds each item's categories to its basket."""

from __future__ import annotations

from dataclasses import replace

from fimsql.errors import SourceError
from fimsql.options import Taxonomy, texts
from fimsql.sources import Relation, find_column, open_table
from fimsql.transactions import Transactions


def item_column(table: Relation, item: str | None) -> str:
    """The column that identifies items in a table about them: the one named as in the data, or else the first."""
    same = (column for column in table.columns if item and column.casefold() == item.casefold())
    return next(same, next(iter(table.columns)))


def extend(
    transactions: Transactions, taxonomy: Taxonomy, item: str | None, ignore_case: bool
) -> tuple[Transactions, tuple[str, ...]]:
    """The transactions with every item as text and joined by its ancestors; and the names of the levels."""
    ws = transactions.ws
    table = open_table(ws, taxonomy.source)
    key = find_column(table, taxonomy.item, "item") if taxonomy.item else item_column(table, item)
    levels = tuple(find_column(table, level, "level") for level in texts(taxonomy.levels))
    levels = levels or tuple(column for column in table.columns if column != key)
    if not levels or key in levels:
        raise SourceError(f"A taxonomy needs the items' column ({key}), and then another column for each level.")

    if not taxonomy.levels and len(levels) > 2:
        ws.note(f"Every other column of the taxonomy is a level: {', '.join(levels)}. `level=` picks some.")
    binary = ws.engine.dialect.binary_text
    paths = ws.make(
        "taxonomy/paths",
        table=table,
        key=key,
        levels=levels,
        counts=transactions.item_counts,
        fold=ignore_case,
        binary=binary,
    )
    missing, items = ws.row("taxonomy/coverage", counts=transactions.item_counts, paths=paths)
    if items and missing == items:
        raise SourceError(f"None of the items is in the taxonomy's column {key}. Its first column must hold the items.")
    if missing:
        ws.note(f"{missing:,} of {items:,} items are not in the taxonomy, and have no category.")
    kin = ws.make("taxonomy/kin", paths=paths, levels=len(levels))
    rows = ws.make("taxonomy/rows", rows=transactions.rows, kin=kin, carried=transactions.carried, binary=binary)
    ws.drop(paths)
    return replace(transactions, rows=rows, kin=kin), levels
