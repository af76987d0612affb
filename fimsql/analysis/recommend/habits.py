"""What a customer bought before."""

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

#: The latest baskets that are looked at. More predict no better, and cost more.
RECENT = 20
#: Baskets without the item are added to each history, since a short one says little: this many, or more where the
#: correlation between a customer's baskets is under the usual.
_DOUBT, _USUAL_CORRELATION = 5, 0.03
#: One purchase is a habit only among so few baskets.
_FEW = 8
#: A word's turns, and their bits.
_WORDS = {"recent": RECENT, "span": WORD - RECENT, "own": 2**WORD - 2**RECENT}


def by_age(sold: Transactions) -> dict[str, object]:
    """What a template needs to tell which basket came first."""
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
    #: basket, customer, block, own, recent, baskets, least_times: where each basket's past is among the purchases.
    pasts: WorkTable
    purchases: WorkTable
    #: The baskets' own items are among the purchases.
    recorded: bool


@dataclass(frozen=True)
class Histories:
    ws: Workspace
    #: basket, customer, and its `turn` among that customer's, from 0.
    visits: WorkTable
    #: customer, block, code, bits.
    purchases: WorkTable

    @classmethod
    def of(cls, offers: Offers, sold: Transactions, customers: Customers, order: dict[str, object]) -> Histories:
        """`order` is what `by_age` gives."""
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
        """For basket, customer: visits that follow all of the history."""
        return self.ws.make("analysis/recommend/habits:next_visits", baskets=baskets, visits=self.visits)

    def correlation(self) -> float:
        """How much likelier two baskets are to share an item for being one customer's, from 0 to 1."""
        context = {"purchases": self.purchases, "visits": self.visits, **_WORDS}
        figures = self.ws.row("analysis/recommend/habits:repeats", None, **context)
        shared, pairs, baskets, lines, squares = map(float, figures)
        by_chance = squares / max(baskets, 1) ** 2
        return (shared / pairs - by_chance) / max(lines / baskets - by_chance, 1e-9) if pairs else 1

    def totals(self) -> Query:
        """customer, code, times."""
        return self.ws.query("analysis/recommend/habits:totals", purchases=self.purchases, **_WORDS)

    def habits(self, visits: WorkTable) -> Habits:
        """What was bought in the baskets just before each visit."""
        doubt = round(_DOUBT * max(1, _USUAL_CORRELATION / max(self.correlation(), 1e-6)))
        pasts = self.ws.make("analysis/recommend/habits:pasts", visits=visits, doubt=doubt, few=_FEW, **_WORDS)
        return Habits(pasts, self.purchases, visits is self.visits)
