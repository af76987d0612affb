"""What a customer bought before."""

from __future__ import annotations

from dataclasses import dataclass

from fimsql.analysis.recommend.offers import Offers
from fimsql.baskets.customers import Customers
from fimsql.baskets.transactions import Transactions
from fimsql.db.query import Relation, WorkTable
from fimsql.db.workspace import Workspace

#: The latest baskets that are looked at. More predict no better, and cost more.
RECENT = 20
#: So many baskets without the item are added to each history, since a short one says little.
_DOUBT = 5
#: One purchase is a habit only among so few baskets.
_FEW = 8


@dataclass(frozen=True)
class Histories:
    ws: Workspace
    #: basket, customer, and its `turn` among that customer's, from 1.
    visits: WorkTable
    #: customer, turn, code.
    purchases: WorkTable

    @classmethod
    def of(cls, offers: Offers, sold: Transactions, customers: Customers) -> Histories:
        ws = offers.ws
        visits = ws.make(
            "analysis/recommend/habits:visits",
            owners=customers.owners,
            rows=sold.rows,
            keys=sold.keys,
            order=sold.key_columns,
            timed="time" in sold.carried,
        )
        purchases = ws.make(
            "analysis/recommend/habits:purchases", rows=offers.coded(sold).rows, visits=visits, catalog=offers.catalog
        )
        return cls(ws, visits, purchases)

    def next_visits(self, baskets: Relation) -> WorkTable:
        """For basket, customer: visits that follow all of the history."""
        return self.ws.make("analysis/recommend/habits:next_visits", baskets=baskets, visits=self.visits)

    def habits(self, visits: WorkTable) -> WorkTable:
        """basket, code, times, share: what was bought in the baskets just before each visit."""
        return self.ws.make(
            "analysis/recommend/habits:habits",
            visits=visits,
            purchases=self.purchases,
            recent=RECENT,
            doubt=_DOUBT,
            few=_FEW,
        )
