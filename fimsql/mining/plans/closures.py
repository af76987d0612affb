"""Merged masks that go straight from one closed itemset to the next, as LCM does.

An itemset's closure is all the items that its baskets have in common, so one pass may add several items.
"""

from __future__ import annotations

from collections.abc import Sequence

from fimsql.db.engines.base import Row
from fimsql.db.query import WorkTable
from fimsql.mining.closed import closed_or_maximal
from fimsql.mining.itemsets import Itemsets
from fimsql.mining.passes import Level
from fimsql.mining.plans.masks import MergedMasks
from fimsql.mining.plans.survey import Statistics, Survey


class Closures(MergedMasks):
    name = "closures"

    @staticmethod
    def suits(statistics: Statistics) -> bool:
        return bool(statistics.only) and MergedMasks.suits(statistics)

    def items(self, survey: Survey) -> WorkTable:
        self.only = survey.statistics.only
        return super().items(survey)

    def measure(self, table: WorkTable, length: int) -> Row:
        return self.ws.row("mining/plans/masks:families", level=table, width=self._width)

    def found(self, kept: WorkTable, level: Level) -> int:
        return level.live  # the other rows repeat closures that belong to another branch

    def nodes(self, levels: Sequence[WorkTable], set_aside: Sequence[int]) -> WorkTable:
        closures = self.ws.make("mining/plans/masks:closures", levels=levels, width=self._width, only=self.only)
        spread = self.ws.spread(closures)
        nodes = self.ws.make("mining/plans/masks:nodes", closures=spread, bits=self._bits, width=self._width)
        if self.only == "closed":
            return nodes
        # An itemset that no later sibling extends may still lie inside one from another branch.
        closed = Itemsets(self.ws, nodes, None, self.search.limit, expanded=True)
        return closed_or_maximal(self.coded, closed, maximal=True, closed=True)
