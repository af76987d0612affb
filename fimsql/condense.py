"""Closed and maximal itemsets."""

from __future__ import annotations

from math import ceil

from fimsql.counting.bitmaps import WORD
from fimsql.db.query import WorkTable
from fimsql.encode import Coded
from fimsql.itemsets import Itemsets

# Looking up subsets is linear in the itemsets; comparing nodes is not, but never multiplies them out.
_ITEMSETS_PER_NODE = 4
_SIGNATURE_WORDS = 4


def condense(coded: Coded, itemsets: Itemsets, maximal: bool) -> WorkTable:
    """The itemsets with no superset of the same count, or if `maximal` with none at all, as expanded nodes.

    Where mining stopped at a length, the itemsets of that length are not judged rightly.
    """
    ws = itemsets.ws
    width = min(_SIGNATURE_WORDS, max(1, ceil(coded.codes.rows / WORD)))
    exact = coded.codes.rows <= width * WORD
    few = itemsets.by_length.total() <= min(_ITEMSETS_PER_NODE * itemsets.nodes.rows, itemsets.limit)
    if few and (maximal or not exact):
        subsets = itemsets.all_subsets()
        return ws.make("condense/by_subsets", itemsets=itemsets.complete, subsets=subsets, maximal=maximal)
    # Only a node with all of its spare items can be closed.
    kept = ws.make("condense/fullest", nodes=itemsets.nodes, width=width)
    for same_count in (True, False) if maximal else (True,):
        kept = ws.make("condense/uncovered", itemsets=kept, same_count=same_count, width=width, exact=exact)
    return ws.make("condense/nodes", itemsets=kept)
