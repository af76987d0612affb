"""For few items and a deep search: FP-growth's conditional databases, as rows in which equal baskets merge."""

from __future__ import annotations

from itertools import accumulate
from math import log

from fimsql.db.dialect import WORD
from fimsql.db.query import Query, WorkTable
from fimsql.mining import tuning
from fimsql.mining.itemsets import choices
from fimsql.mining.passes import Level
from fimsql.mining.plans.base import Plan
from fimsql.mining.plans.survey import Shares, Statistics, Survey

#: To estimate the itemsets, the logarithm of a support is rounded to this many steps between 1 and the threshold.
_STEPS = 60
#: A cap on that estimate. It is more than any plan could count, and still fits a float.
_COUNTLESS = 2**200


class MergedMasks(Plan):
    name = "merged masks"

    @staticmethod
    def suits(statistics: Statistics) -> bool:
        """Compares the cost of masks in the first passes, before rows merge, with that of bitmaps in all passes."""
        if not (shares := statistics.shares):
            return False
        depth = statistics.max_length or len(shares.items)
        words = statistics.baskets * (_independent_itemsets(shares, depth) / WORD + 2 * sum(shares.items))
        worth = tuning.MASKS_PER_WORD / (tuning.ROW_WISE_MASK_COST if statistics.row_wise else 1)
        probes = statistics.baskets * shares.distinct * _early_probes(shares, depth)
        return probes * max(1, len(shares.items) / (2 * WORD)) <= worth * words

    def items(self, survey: Survey) -> WorkTable:
        assert survey.masks
        self._width, self._bits, self._conditional = survey.masks.width, survey.masks.bits, survey.masks.root
        return self._count(1, None, None)

    def prepare(self, level: Level) -> None:
        context = self._context(level.length, level.table)
        self._conditional = self.ws.make("mining/plans/masks:conditional", **context)

    def extend(self, level: Level, one_in: int = 1) -> tuple[WorkTable, int]:
        context = self._context(k := level.length + 1, level.table)
        candidates = self.ws.query("mining/plans/masks:candidates", ancestors=self.ancestors, one_in=one_in, **context)
        return self._count(k, level.table, candidates), 0

    def retire(self, kept: WorkTable) -> WorkTable:
        return kept  # its rows carry no baskets, so a copy would save little

    def _count(self, k: int, level: WorkTable | None, candidates: Query | None) -> WorkTable:
        return self.ws.make(
            "mining/plans/masks:count",
            candidates=candidates,
            bits=self._bits,
            groups=self.coded.transactions.groups.table,
            min_count=self.min_count,
            set_aside=self.sets_aside and k > 1 and not self.only,
            **self._context(k, level),
        )

    def _context(self, k: int, level: WorkTable | None) -> dict[str, object]:
        conditional = self.ws.spread(self._conditional)
        return {"k": k, "level": level, "conditional": conditional, "width": self._width, "only": self.only}


def _independent_itemsets(shares: Shares, depth: int) -> int:
    """About how many itemsets would be frequent if the items were independent."""
    ways = [1] + [0] * _STEPS
    for share in shares.items:
        steps = round(_STEPS * log(share) / log(min(shares.threshold, 0.999)))
        ways = [n + (ways[at - steps] if at >= steps else 0) for at, n in enumerate(ways)]
    return min(sum(ways), sum(choices(len(shares.items), depth, _COUNTLESS)) - 1, _COUNTLESS)


def _early_probes(shares: Shares, depth: int) -> float:
    """How many candidates the average basket is tested against in the first three passes, if no rows merge."""
    items = shares.items
    rarer = accumulate(items, initial=0) if depth > 2 else [0] * len(items)
    later = range(len(items) - 1, -1, -1)
    return len(items) + sum(n * share * (1 + others) for n, share, others in zip(later, items, rarer, strict=False))
