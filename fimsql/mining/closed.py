"""Picks the closed or maximal itemsets from the frequent ones."""

from __future__ import annotations

from math import ceil

from fimsql.baskets.codes import Coded
from fimsql.db.dialect import WORD
from fimsql.db.query import WorkTable
from fimsql.mining import tuning
from fimsql.mining.itemsets import Itemsets

#: A mask of two bits in every three. Itemsets that agree on this part of their signatures are compared together.
_PART = int("011" * (WORD // 3), 2)


def closed_or_maximal(coded: Coded, itemsets: Itemsets, maximal: bool, closed: bool = False) -> WorkTable:
    """The itemsets with no superset of the same count, or if `maximal` with none at all, as expanded nodes.

    `closed` says that `itemsets` already holds only closed ones.
    If mining stopped at some length, the itemsets of that length all seem closed and maximal, so the caller must mine
    one item further than it shows.
    """
    ws = itemsets.ws
    width = min(tuning.SIGNATURE_WORDS, max(1, ceil(coded.codes.rows / WORD)))
    exact = coded.codes.rows <= width * WORD
    few = itemsets.by_length.total() <= min(tuning.ITEMSETS_PER_NODE * itemsets.nodes.rows, itemsets.limit)
    if few and not closed and (maximal or not exact):
        subsets = itemsets.all_subsets()
        return ws.make("mining/closed:by_subsets", itemsets=itemsets.complete, subsets=subsets, maximal=maximal)
    # Only a node with all of its perfect extensions can be closed.
    kept = ws.make("mining/closed:fullest", nodes=itemsets.nodes, width=width)
    shape = {"width": width, "exact": exact, "part": _PART}
    if not closed:
        kept = ws.make("mining/closed:uncovered", itemsets=kept, parts=None, **shape)
    if maximal:
        parts = ws.make("mining/closed:parts", itemsets=kept, **shape)
        kept = ws.make("mining/closed:uncovered", itemsets=kept, parts=parts, **shape)
    return ws.make("mining/closed:nodes", itemsets=kept)
