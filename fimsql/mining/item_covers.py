"""Each item's cover as one row of words, where a group has few baskets and more items than baskets."""

from __future__ import annotations

from dataclasses import dataclass
from math import ceil

from fimsql.baskets.codes import Coded
from fimsql.db.dialect import WORD
from fimsql.db.query import WorkTable
from fimsql.mining import tuning


@dataclass(frozen=True)
class ItemCovers:
    #: The number of words in a cover.
    width: int
    baskets: WorkTable  # basket, group_id, place, and the basket's own bit in w0, w1, ...
    items: WorkTable  # code, group_id, min_count, n, and the cover in w0, w1, ...


def cover_items(coded: Coded) -> ItemCovers | None:
    """The covers of the frequent items, or None unless the baskets are few and long."""
    ws, source = coded.ws, coded.transactions
    # A search for particular items sees only some of a group's baskets, so a large group may still qualify.
    large = source.groups.largest > tuning.FEW_BASKETS
    if large and ws.row("mining/item_covers:commonest", counts=source.item_counts)[0] > tuning.FEW_BASKETS:
        return None
    places = ws.make("mining/item_covers:places", rows=coded.rows, codes=coded.codes)
    most, spare_items = map(int, ws.row("mining/item_covers:shape", places=places, codes=coded.codes))
    if most > tuning.FEW_BASKETS or spare_items <= 0:
        return None
    width = ceil(most / WORD)
    baskets = ws.make("mining/item_covers:baskets", places=places, width=width)
    items = ws.make("mining/item_covers:items", rows=coded.rows, baskets=baskets, codes=coded.codes, width=width)
    return ItemCovers(width, baskets, items)


def split_by_size(coded: Coded) -> list[Coded]:
    """The groups of few long baskets apart from the others, if any of those is too large for covers."""
    ws, source = coded.ws, coded.transactions
    if source.groups.table.rows < 2 or source.groups.largest <= tuning.FEW_BASKETS:
        return [coded]
    sizes = ws.make("mining/item_covers:group_sizes", codes=coded.codes, few=tuning.FEW_BASKETS)
    if not ws.row("mining/item_covers:mixed", sizes=sizes)[0]:
        return [coded]
    return [Coded(source.reading("mining/item_covers:part", sizes=sizes, few_long=few), coded.codes) for few in (1, 0)]
