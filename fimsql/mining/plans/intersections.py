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
from fimsql.mining.itemsets import choices, too_many
from fimsql.mining.plans.base import Level, Plan, Statistics, Survey


class Intersections(Plan):
    name = "intersections"
    joins_siblings = False
    slims = False

    @staticmethod
    def suits(statistics: Statistics) -> bool:
        return statistics.few_long_baskets

    def first(self, survey: Survey) -> WorkTable:
        assert survey.covers
        self.only, self.sets_aside, self._covers = self.search.only, False, survey.covers
        # Other plans must count one item beyond the longest itemset wanted, to judge it. This one need not.
        self._longest = self.search.max_length and self.search.max_length - 1
        self._distinct = self._make("distinct", items=self._covers.items)
        self._found = [self._make("first", distinct=self._distinct)]
        return self._found[0]

    def families(self, table: WorkTable, length: int) -> Row:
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
            "intersect",
            level=self.ws.spread(level.table, self._distinct.rows),
            distinct=self._distinct,
            found=self.ws.union(self._found),
            one_in=one_in,
            parents_one_in=parents_one_in,
        )
        if one_in == 1:
            self._found.append(covers)
        return covers, 0

    def nodes(self, levels: Sequence[WorkTable], set_aside: Sequence[int]) -> WorkTable:
        ws, items = self.ws, self._covers.items
        covers = self._make("numbered", covers=ws.union(self._found))
        # Under a taxonomy an itemset holds only a part of its cover's items, so its length is not known yet.
        longest = None if self.ancestors else self._longest
        if self.only == "maximal" or longest:
            spread = ws.spread(covers, self._distinct.rows)
            covers = self._make("wanted", covers=spread, distinct=self._distinct, longest=longest)
        members = self._make("members", covers=ws.spread(covers, items.rows), items=items)
        return self._without_ancestors(members) if self.ancestors else self._make("nodes", members=members)

    def _make(self, step: str, **context: object) -> WorkTable:
        return self.ws.make(f"mining/plans/intersections:{step}", width=self._covers.width, only=self.only, **context)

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
        subsets = self._make("no_baskets", distinct=distinct)
        while subsets.rows:
            full.append(self._make("shared", subsets=self.ws.spread(subsets, distinct.rows), distinct=distinct))
            subsets = self._make("one_more_basket", shared=full[-1], baskets=baskets)
        return self._make("fewest", shared=self.ws.union(full))

    def _without_ancestors(self, members: WorkTable) -> WorkTable:
        """Split each cover's items into the itemsets that hold no item together with one of its categories.

        Each such itemset is a choice of categories, with all of the items that are under none of those.
        """
        ws, limit, template = self.ws, self.search.limit, "mining/plans/antichains"
        above = ws.make(f"{template}:above", ancestors=self.coded.transactions.ancestors, codes=self.coded.codes)
        categories = ws.make(f"{template}:categories", members=members, above=above)
        # Any of the lowest categories can be chosen together, which proves a blow-up before it is built.
        lowest = ws.fetch(f"{template}:lowest", categories=categories, above=above)
        if sum(int(n) * sum(choices(int(size), self._longest or limit, limit)) for size, n in lowest) > limit:
            raise too_many(limit, condensed=True)
        chosen = [ws.make(f"{template}:none_chosen", members=members)]
        while chosen[-1].rows and len(chosen) <= (self._longest or limit):
            context = {"chosen": chosen[-1], "categories": categories, "ancestors": self.ancestors, "most": limit}
            chosen.append(ws.make(f"{template}:one_more_chosen", **context))
            if sum(table.rows for table in chosen) > limit:
                raise too_many(limit, condensed=True)
        picks = ws.make(f"{template}:picks", chosen=chosen)
        shape = {"above": above, "items": self._covers.items, "width": self._covers.width, "only": self.only}
        held = ws.make(f"{template}:held", picks=picks, members=members, categories=categories, **shape)
        itemsets = ws.make(f"{template}:itemsets", held=held, longest=self._longest, **shape)
        return ws.make(f"{template}:nodes", itemsets=itemsets, held=held, **shape)
