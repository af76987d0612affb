"""From histories to frequent sequences."""

from __future__ import annotations

from dataclasses import dataclass

from fimsql.baskets.codes import Coded, encode
from fimsql.baskets.constraints import Wanted
from fimsql.baskets.transactions import Transactions
from fimsql.db.query import WorkTable
from fimsql.mining.budget import Thresholds
from fimsql.mining.levels import Levels, climb
from fimsql.mining.sequences.gsp import GSP, Trail
from fimsql.mining.sequences.histories import Histories
from fimsql.spec.methods import Search
from fimsql.spec.times import Clock, TimeLimits


@dataclass(frozen=True)
class Sequences:
    coded: Coded
    histories: Histories
    levels: Levels

    def nodes(self, labels: WorkTable | None = None) -> WorkTable:
        """All the sequences: id, prefix_id, together, last, group_id, length, n, codes, itemsets, and their labels.

        In `codes` a 0 separates one itemset from the next, so that the lists sort as the items do. To make the ids
        distinct, the id i of the level of length k becomes i times the number of levels, plus k - 1.
        """
        return self.coded.ws.make(
            "mining/sequences/nodes", levels=self.levels.tables, codes=self.coded.codes, labels=labels
        )


def frequent_sequences(
    transactions: Transactions,
    clock: Clock,
    limits: TimeLimits,
    search: Search,
    trail: Trail | None = None,
    wanted: Wanted | None = None,
) -> Sequences:
    """With `wanted`, only the customers who have those items are searched, but the `histories` are everyone's."""
    coded = encode(transactions, by_item=True)
    histories = Histories.of(coded, clock, limits, timed=trail is not None)
    thresholds = Thresholds(coded.ws, search.budget, coded.codes, transactions.groups.table) if search.budget else None
    searched = histories.holding(coded, wanted) if wanted else histories
    return Sequences(coded, histories, climb(GSP(coded, searched, search, trail), thresholds))
