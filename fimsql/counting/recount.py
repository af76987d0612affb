"""Counts a given family of itemsets."""

from __future__ import annotations

from fimsql.counting.bitmaps import radix
from fimsql.db.workspace import WorkTable
from fimsql.encode import Coded

_WEIGHTS = [1] * 4


def count(coded: Coded, itemsets: WorkTable, lines: WorkTable | None = None) -> WorkTable:
    """`itemsets` (nodes with ascending codes and nothing spare) again, each with its count, zeros included.

    The family need not be closed under subsets. `lines` spares building them again, or narrows the baskets.
    """
    ws = coded.ws
    with ws.scratch() as keep:
        lines = lines or coded.lines()
        members = ws.make("recount/members", itemsets=itemsets)
        pairs = ws.make("recount/pairs", members=members)
        words = ws.make("bitmaps/project", pairs=pairs, lines=lines, weights=_WEIGHTS, radix=radix(coded))
        counts = ws.make(
            "recount/counts", itemsets=itemsets, members=members, pair_words=words, lines=lines, weights=_WEIGHTS
        )
        keep.append(counts)
    return counts
