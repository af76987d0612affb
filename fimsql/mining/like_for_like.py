"""What a rule would count by chance, among baskets that are alike; and whether it counts significantly more."""

from __future__ import annotations

from dataclasses import dataclass

from fimsql.baskets.codes import Coded
from fimsql.baskets.strata import Strata
from fimsql.db.query import Relation, WorkTable
from fimsql.db.workspace import Workspace
from fimsql.mining import recount
from fimsql.mining.fisher import fisher


@dataclass(frozen=True)
class LikeForLike:
    ws: Workspace
    #: id, stratum, and the itemset's baskets there: as `lacking` a rule's consequent, and as `holding` it. The id -1 is
    #: the empty itemset. None where there is one stratum, so that the plain counts will do.
    counts: Relation | None

    @classmethod
    def of(cls, coded: Coded, itemsets: Relation, strata: Strata) -> LikeForLike:
        """For rules among these itemsets."""
        ws = coded.ws
        if not strata.cells:
            return cls(ws, None)
        by_cell = recount.count_by_cell(coded, itemsets, strata.cells)
        return cls(ws, ws.make("mining/like_for_like:counts", by_cell=by_cell, cells=strata.cells))

    def expect(self, rules: WorkTable, given: bool = False) -> WorkTable:
        """The rules with the count that is `expected`, and its `variance`.

        If `given`, only the baskets of each rule's `given_id` count, and its other itemsets all hold that one.
        """
        return self.ws.make("mining/like_for_like:expected", rules=rules, counts=self.counts, given=given)

    def significant(self, rules: WorkTable, cutoff: float) -> WorkTable:
        """Those of the rules from `expect` whose `p_value` is at most the cutoff."""
        if not self.counts:
            return fisher(self.ws, rules, cutoff)
        return self.ws.make("mining/like_for_like:significant", rules=rules, cutoff=cutoff)
