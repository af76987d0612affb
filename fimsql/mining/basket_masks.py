"""Each distinct basket as one mask of its items, for data with few frequent items."""

from __future__ import annotations

from dataclasses import dataclass
from math import ceil

from fimsql.baskets.codes import Coded
from fimsql.db.dialect import WORD
from fimsql.db.query import WorkTable


@dataclass(frozen=True)
class BasketMasks:
    #: The number of words in a mask.
    width: int
    bits: WorkTable  # code, group_id, bit0, ...
    root: WorkTable  # node (the group), mask0, ..., weight


def merge(coded: Coded, most: int) -> BasketMasks | None:
    """The masks, with equal baskets merged into one row. None if a group has more than `most` items."""
    ws, items, groups = coded.ws, coded.codes.rows, coded.transactions.groups.table.rows
    if ws.sees_data and groups > 1 and items <= groups * most:
        items = int(ws.row("mining/probes:most_codes", codes=coded.codes)[0])
    if not 0 < items <= most:
        return None
    width = ceil(items / WORD)
    bits = ws.make("mining/basket_masks:bits", codes=coded.codes, width=width)
    root = ws.make("mining/basket_masks:root", rows=coded.rows, bits=bits, width=width)
    return BasketMasks(width, bits, root)
