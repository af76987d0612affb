"""Closed and maximal itemsets of a few long baskets, found as sets of baskets.

A closed itemset is all that some baskets have in common, so its cover identifies it. The covers of the closed itemsets
are exactly the intersections of the items' covers. The search therefore handles only covers, which are a few words
however many items there are, and lists the items at the end. Pass k finds the covers that take k items to reach.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from math import ceil, comb

from fimsql.db.engines.base import Row
from fimsql.db.query import WorkTable
from fimsql.mining import tuning
from fimsql.mining.antichains import antichains
from fimsql.mining.passes import Level
from fimsql.mining.plans.base import Plan
from fimsql.mining.plans.survey import Statistics, Survey


class Intersections(Plan):
    name = "intersections"

    @staticmethod
    def suits(statistics: Statistics) -> bool:
        return statistics.few_long_baskets

    def items(self, survey: Survey) -> WorkTable:
        assert survey.covers
        self.only, self._covers = self.search.only, survey.covers
        # Other plans must count one item beyond the longest itemset wanted, to judge it. This one need not.
        self._longest = self.search.max_length and self.search.max_length - 1
        self._distinct = self._make("mining/plans/intersections:distinct", items=self._covers.items)
        self._found = [self._make("mining/plans/intersections:first", distinct=self._distinct)]
        return self._found[0]

    def measure(self, table: WorkTable, length: int) -> Row:
        found, candidates = self.ws.row("mining/plans/intersections:families", level=table)
        # A trial draws each new cover by itself, so it has no larger families to allow for.
        return found, 0 if length == self._longest else candidates, 1

    def prepare(self, level: Level) -> None:
        """Choose whether the next pass goes straight to the maximal itemsets."""
        self._direct = False
        if self.only == "maximal" and (subsets := self._basket_subsets()) <= self.search.limit:
            work = subsets * self._distinct.rows / self.coded.transactions.groups.table.rows
            self._direct = level.candidates > min(self.search.limit, work / tuning.INTERSECTION_COST)

    def most(self, level: Level) -> int:
        return 0 if self._direct else level.candidates

    def extend(self, level: Level, one_in: int = 1) -> tuple[WorkTable, int]:
        if self._direct:
            self._found = [self._of_fewest_baskets()]
            return self._found[0], 0
        parents_one_in = ceil(level.candidates / tuning.TRIAL_INTERSECTIONS) if one_in > 1 else 1
        covers = self._make(
            "mining/plans/intersections:intersect",
            level=self.ws.spread(level.table, self._distinct.rows),
            distinct=self._distinct,
            found=self.ws.union(self._found),
            one_in=one_in,
            parents_one_in=parents_one_in,
        )
        if one_in == 1:
            self._found.append(covers)
        return covers, 0

    def retire(self, kept: WorkTable) -> WorkTable:
        return kept

    def nodes(self, levels: Sequence[WorkTable], set_aside: Sequence[int]) -> WorkTable:
        ws, items = self.ws, self._covers.items
        covers = self._make("mining/plans/intersections:numbered", covers=ws.union(self._found))
        # Under a taxonomy an itemset holds only a part of its cover's items, so its length is not known yet.
        longest = None if self.ancestors else self._longest
        if self.only == "maximal" or longest:
            spread = ws.spread(covers, self._distinct.rows)
            covers = self._make(
                "mining/plans/intersections:wanted", covers=spread, distinct=self._distinct, longest=longest
            )
        members = self._make("mining/plans/intersections:members", covers=ws.spread(covers, items.rows), items=items)
        if self.ancestors:
            return antichains(self.coded, self._covers, members, self.search, self._longest)
        return self._make("mining/plans/intersections:nodes", members=members)

    def _make(self, template: str, **context: object) -> WorkTable:
        return self.ws.make(template, width=self._covers.width, only=self.only, **context)

    def _basket_subsets(self) -> int:
        """A bound on the sets of baskets that any step of `_of_fewest_baskets` holds."""
        sizes = self.ws.fetch("mining/plans/intersections:sizes", distinct=self._distinct, baskets=self._covers.baskets)
        within_covers, within_group = Counter[int](), {}
        for group, baskets, min_count, n, covers in (map(int, row) for row in sizes):
            within_covers[group] += covers * comb(n, min(min_count, n // 2))
            within_group[group] = comb(baskets, min(min_count, baskets // 2))
        return sum(min(within_covers[group], most) for group, most in within_group.items())

    def _of_fewest_baskets(self) -> WorkTable:
        """The covers of what any `min_count` baskets have in common. Every maximal itemset is among those.

        At a low threshold they are far fewer than the closed itemsets that lie on the way down to them.
        """
        baskets, distinct, full = self._covers.baskets, self._distinct, []
        subsets = self._make("mining/plans/intersections:no_baskets", distinct=distinct)
        while subsets.rows:
            spread = self.ws.spread(subsets, distinct.rows)
            full.append(self._make("mining/plans/intersections:shared", subsets=spread, distinct=distinct))
            subsets = self._make("mining/plans/intersections:one_more_basket", shared=full[-1], baskets=baskets)
        return self._make("mining/plans/intersections:fewest", shared=self.ws.union(full))
