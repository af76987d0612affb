"""Shops export an order's status, country or customer on its first row only. They belong to all of its rows."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from dataclasses import replace

from fimsql.db.session import Session
from fimsql.sources.table import SourceTable
from fimsql.spec.errors import SourceError

# Nearly every other column shows what it is within this many rows.
_GLANCE = 20_000
# A field of the lines, such as a coupon, may happen to stand on first rows only; but with no more than this chance.
_CHANCE = 0.01


def fill(
    ws: Session, table: SourceTable, keys: Sequence[str], columns: Sequence[str], key_columns: Sequence[str]
) -> SourceTable:
    """The table with those of `columns` that are an order's fields on all of its rows. `keys` are expressions."""
    filled: list[str] = []
    for column in columns:
        title, sure = table.titles[column], _is_order_field(ws, table, keys, column)
        if sure or (sure is None and _others_are(table, key_columns)):
            ws.note(f"{title} stands on one row of each basket, and was taken for all of that basket's rows.")
            filled += [name for name in (column, table.exact.get(column)) if name in table.columns]
        elif sure is None:
            ws.note(f"{title} is filled on few rows, each the first of its basket. It was taken for those rows alone.")
    if not filled:
        return table
    rows = ws.query("sources/layouts/order_fields:filled", rows=table.rows, keys=keys, columns=filled)
    return replace(table, rows=rows, stable=False)


def check_value(ws: Session, table: SourceTable, keys: Sequence[str], columns: Sequence[str]) -> None:
    for column in columns:
        if _is_order_field(ws, table, keys, column, everywhere=True):
            raise SourceError(
                f"{table.titles[column]} stands on one row of each basket, so it is the whole order's figure. "
                "`value=` needs each item's own, such as a line's price times its quantity."
            )


def _is_order_field(
    ws: Session, table: SourceTable, keys: Sequence[str], column: str, everywhere: bool = False
) -> bool | None:
    """None if it stands as an order's field would, but in too few baskets to tell."""
    name = column if column in table.columns else table.exact[column]
    for limit in (_GLANCE, None):
        rows, baskets, once, first, several, surprise = ws.row(
            "sources/layouts/order_fields:pattern", rows=table.rows, keys=keys, column=name, limit=limit
        )
        # The last basket of a glance may be cut short.
        if several or not (first or baskets - once <= bool(limit)):
            return False
        if rows < _GLANCE:
            break
    if not surprise:  # no basket of several rows has it
        return False
    return once == baskets or (first and not everywhere and (surprise > -math.log(_CHANCE) or None))


def _others_are(table: SourceTable, keys: Sequence[str]) -> bool:
    """Whether some column stands on the first row of every basket at the top of the file, and on no other."""
    ids = list(zip(*(table.head.get(key, ()) for key in keys), strict=True))
    firsts = [this != above for above, this in itertools.pairwise([None, *ids])]
    return not all(firsts) and any([bool(cell.strip()) for cell in cells] == firsts for cells in table.head.values())
