"""Counts a given family of itemsets."""

from __future__ import annotations

from fimsql.counting.lists import Lists, gather
from fimsql.db.query import WorkTable
from fimsql.encode import Coded

_WEIGHTS = [1] * 4


def count(coded: Coded, itemsets: WorkTable, lists: Lists | None = None) -> WorkTable:
    """`itemsets` (nodes with ascending codes and nothing spare) again, each with its count, zeros included.

    The family need not be closed under subsets. `lists` spares gathering them again, or narrows the baskets.
    """
    ws = coded.ws
    lists = lists or gather(coded)
    members = ws.make("recount/members", itemsets=itemsets)
    pairs = ws.make("recount/pairs", members=members)
    words = ws.union(lists.project("bitmaps/project", pairs, least=1, weights=_WEIGHTS))
    return ws.make(
        "recount/counts", itemsets=itemsets, members=members, pair_words=words, lines=lists.lines, weights=_WEIGHTS
    )
