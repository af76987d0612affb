"""Shops export an order's status, country or customer on its first row only. They belong to all of its rows."""

from __future__ import annotations

import itertools
import math
import operator
from collections.abc import Mapping, Sequence
from dataclasses import replace

from fimsql.db.session import Session
from fimsql.sources.table import SourceTable
from fimsql.spec.errors import SourceError

# Nearly every other column shows what it is within this many rows.
_GLANCE = 20_000
_HEAD = 200
# A field of the lines, such as a coupon, may happen to stand on first rows only; but with no more than this chance.
_CHANCE = 0.01
# Exports overlap, and some orders lack a field.
_NEARLY_ALL = 0.9
# One row in each of this many baskets is no chance, wherever it stands.
_MANY_BASKETS = 20

Head = Mapping[str, Sequence[str]]


def head_of(ws: Session, table: SourceTable) -> Head:
    """A file's first rows, by column."""
    if table.all_text:
        return table.head
    rows = ws.fetch("sources/probes:texts", rows=table.rows, columns=list(table.columns), most=_HEAD)
    return {column: [row[at] or "" for row in rows] for at, column in enumerate(table.columns)}


def order_column(head: Head) -> str | None:
    """The orders' ids: a column whose every run of equal values has some other column on its first row alone."""
    patterns = {tuple(_filled(cells)) for cells in head.values()}
    for column, cells in head.items():
        starts = tuple(this != above for above, this in itertools.pairwise([None, *cells]))
        several_rows = sum(first and not second for first, second in itertools.pairwise(starts))
        if starts in patterns and several_rows > 1 and all(_filled(cells)):
            return column
    return None


def fill(ws: Session, table: SourceTable, orders: Sequence[str], columns: Sequence[str], exported: bool) -> SourceTable:
    """The table with those of `columns` that are an order's fields on all of its rows.

    `orders` are the expressions of an order's id. `exported` says that the file is known to have such fields.
    """
    filled: list[str] = []
    for column in columns:
        title, sure = table.titles[column], _is_order_field(ws, table, orders, column)
        if sure or (sure is None and exported):
            ws.note(f"{title} stands on one row of each order, and was taken for all of that order's rows.")
            forms = (column, table.exact.get(column), table.times.get(column))
            filled += [name for name in forms if name in table.columns]
        elif sure is None:
            ws.note(f"{title} stands on one row of a few baskets, and was taken for those rows alone.")
    if not filled:
        return table
    rows = ws.query("sources/layouts/order_fields:filled", rows=table.rows, keys=orders, columns=filled)
    return replace(table, rows=rows, stable=False)


def check_value(ws: Session, table: SourceTable, orders: Sequence[str], columns: Sequence[str]) -> None:
    for column in columns:
        if _is_order_field(ws, table, orders, column, everywhere=True):
            raise SourceError(
                f"{table.titles[column]} stands on one row of each order, so it is the whole order's figure. "
                "`value=` needs each item's own, such as a line's price times its quantity."
            )


def _is_order_field(
    ws: Session, table: SourceTable, orders: Sequence[str], column: str, everywhere: bool = False
) -> bool | None:
    """None if it stands as an order's field would, but in too few orders to tell."""
    name = column if column in table.columns else table.exact[column]
    for limit in (_GLANCE, None):
        rows, blanks, baskets, having, telling, filled, empty, astray, surprise = ws.row(
            "sources/layouts/order_fields:pattern", rows=table.rows, keys=orders, column=name, limit=limit
        )
        on_top, lone = astray <= (1 - _NEARLY_ALL) * min(filled, empty), telling >= _NEARLY_ALL * filled
        if not (blanks and (on_top or lone)):
            return False
        if rows < _GLANCE:
            break
    if not surprise:  # no order of several rows has it on only some
        return False
    nearly_all = bool(having >= _NEARLY_ALL * baskets)
    if on_top:
        return nearly_all or (not everywhere and (bool(surprise > -math.log(_CHANCE)) or None))
    # The rows were sorted again. An export has more such fields than one, and on the same rows.
    own = _filled(table.head.get(column, ()))
    alike = (_filled(cells) for other, cells in table.head.items() if other != column)
    if having >= baskets - 1 and any(_nested(own, other) for other in alike if any(other) and not all(other)):
        return True
    return nearly_all and bool(telling >= _MANY_BASKETS)


def _filled(cells: Sequence[str]) -> list[bool]:
    return [bool(cell.strip()) for cell in cells]


def _nested(one: list[bool], other: list[bool]) -> bool:
    return all(map(operator.le, one, other)) or all(map(operator.ge, one, other))
