"""Finds a customer's habits: the items that they bought in their most recent baskets.

People buy much of the same again, so an item's share of the recent baskets is added to its score from the rules. A
customer's baskets, here called visits, are numbered in time. The visits at which they bought an item are kept as the
bits of an integer, so that counting the recent ones takes one AND and one bit count.
"""

from __future__ import annotations

from dataclasses import dataclass

from fimsql.analysis.recommend.offers import Offers
from fimsql.baskets.customers import Customers
from fimsql.baskets.transactions import Transactions
from fimsql.db.dialect import WORD
from fimsql.db.query import Query, Relation, WorkTable
from fimsql.db.session import Session
from fimsql.db.workspace import Workspace
from fimsql.spec.wording import counted

#: How many of a customer's latest baskets are looked at. Looking at more costs more, and predicts no better.
RECENT = 20
#: A pseudo-count: an item's share is times / (baskets + 5), so that a short history counts for less. If customers
#: repeat themselves less than is usual, the pseudo-count grows in proportion.
_PSEUDO_COUNT, _USUAL_CORRELATION = 5, 0.03
#: A single purchase counts as a habit only if the customer has at most this many earlier baskets.
_FEW = 8
#: The layout of one integer's bits. The lowest `recent` bits repeat the end of the block before. The other `span` bits,
#: which the mask `own` selects, are this block's visits.
_WORDS = {"recent": RECENT, "span": WORD - RECENT, "own": 2**WORD - 2**RECENT}


def by_age(sold: Transactions) -> dict[str, object]:
    """The values that the macro `by_age` needs to order the baskets: by their time, or else by their ids."""
    ws, timed = sold.ws, "time" in sold.carried
    assert isinstance(ws, Session)
    if timed and (untimed := int(ws.row("analysis/recommend/habits:untimed", rows=sold.rows)[0])):
        ws.note(f"`time=` is blank in {counted(untimed, 'basket')}. Those are in no history, and never held out.")
    kinds = {name.lower(): kind for name, kind in ws.columns(sold.keys).items()} if sold.keys else {}
    order = {key: kinds.get(key) == "VARCHAR" for key in sold.key_columns}
    if any(order.values()) and not timed:
        ws.note("Baskets are taken to be in the order of their ids. If they are not, give `time=`.")
    return {"order": order, "timed": timed}


@dataclass(frozen=True)
class Habits:
    """What each basket's customer bought in the visits just before it."""

    #: A row for each basket: its customer, the `block` of purchases to look in, the masks of its `own` bit and of the
    #: `recent` visits, the number of `baskets` to divide by, and the `least_times` that make a habit.
    pasts: WorkTable
    purchases: WorkTable
    #: Whether the baskets' own items are among the purchases. Those of a new cart are not.
    recorded: bool


@dataclass(frozen=True)
class Histories:
    """Every customer's visits in order, and the items bought at each."""

    ws: Workspace
    #: Columns: basket, customer, and `visit_number`, which counts each customer's baskets from 0.
    visits: WorkTable
    #: Columns: customer, block, code, and `bits`, which marks the visits at which the item was bought.
    purchases: WorkTable

    @classmethod
    def of(cls, offers: Offers, sold: Transactions, customers: Customers, order: dict[str, object]) -> Histories:
        """Read the histories from the baskets that were sold. `order` is the result of `by_age`."""
        ws = offers.ws
        visits = ws.make(
            "analysis/recommend/habits:visits",
            owners=customers.owners,
            rows=sold.rows,
            keys=sold.keys,
            **order,
        )
        rows = offers.coded(sold).rows
        purchases = ws.make(
            "analysis/recommend/habits:purchases", rows=rows, visits=visits, catalog=offers.catalog, **_WORDS
        )
        return cls(ws, visits, purchases)

    def next_visits(self, baskets: Relation) -> WorkTable:
        """Treat each row of basket and customer as a new visit, which follows that customer's whole history."""
        return self.ws.make("analysis/recommend/habits:next_visits", baskets=baskets, visits=self.visits)

    def correlation(self) -> float:
        """How much more two baskets share if they are one customer's: 0 for no more than chance, 1 for everything."""
        context = {"purchases": self.purchases, "visits": self.visits, **_WORDS}
        figures = self.ws.row("analysis/recommend/habits:repeats", None, **context)
        shared, pairs, baskets, lines, squares = map(float, figures)
        by_chance = squares / max(baskets, 1) ** 2
        return (shared / pairs - by_chance) / max(lines / baskets - by_chance, 1e-9) if pairs else 1

    def totals(self) -> Query:
        """How often each customer bought each item, in the columns customer, code and times."""
        return self.ws.query("analysis/recommend/habits:totals", purchases=self.purchases, **_WORDS)

    def habits(self, visits: WorkTable) -> Habits:
        """What was bought in the baskets just before each visit."""
        pseudo_count = round(_PSEUDO_COUNT * max(1, _USUAL_CORRELATION / max(self.correlation(), 1e-6)))
        pasts = self.ws.make(
            "analysis/recommend/habits:pasts", visits=visits, pseudo_count=pseudo_count, few=_FEW, **_WORDS
        )
        return Habits(pasts, self.purchases, visits is self.visits)
