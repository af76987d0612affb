"""Measures how well the recommendations would have done, beside simpler methods such as offering the bestsellers.

The latest fifth of the baskets is held out, and the rules are mined from the others. One item of each held-out basket
is hidden. A method scores a hit if it offers that item when it is shown the rest of the basket.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

from fimsql.analysis.recommend.habits import Histories, by_age
from fimsql.analysis.recommend.offers import Offers
from fimsql.analysis.recommend.ranking import Ranker
from fimsql.baskets.customers import Customers
from fimsql.baskets.dataset import Dataset
from fimsql.baskets.taxonomy import with_ancestors
from fimsql.baskets.transactions import Transactions
from fimsql.db.query import Query, Relation
from fimsql.mining.search import Frequent
from fimsql.output.order import View
from fimsql.spec.errors import SourceError
from fimsql.spec.wording import counted

_HELD_OUT = 0.2
#: The cosine method scores an item by the sum of its similarities to the cart's items. Each item of the cart adds only
#: to the scores of this many nearest neighbours.
_NEIGHBOURS = 100
_COLUMNS = ("method", "baskets", "coverage", "hits", "hit_rate", "hit_rate_lower", "hit_rate_upper")


@dataclass(frozen=True)
class Trial:
    """The baskets, split into those to learn from and those to test on."""

    earlier: Dataset
    #: The later baskets that have two or more items. `visible` lacks one item of each, and `hidden` has only that item.
    visible: Transactions
    hidden: Transactions
    baskets: int
    customers: Customers | None
    order: dict[str, object]

    @classmethod
    def of(cls, data: Dataset, seed: int) -> Trial:
        ws, source = data.ws, data.transactions
        order = by_age(source)
        places = ws.make(
            "analysis/recommend/holdout:later_baskets",
            rows=source.rows,
            keys=source.keys,
            **order,
            earlier=source.groups.baskets - int(source.groups.baskets * _HELD_OUT),
        )
        later = ws.make(
            "analysis/recommend/holdout:later",
            rows=source.rows,
            places=places,
            ancestors=source.ancestors,
            seed=seed % 2**31,
        )
        if not later.rows:
            raise SourceError("None of the latest fifth of the baskets has two items, so none can be held out.")
        visible, hidden = (
            Transactions(ws, ws.make("analysis/recommend/holdout:part", rows=later, hidden=hidden), source.groups)
            for hidden in (False, True)
        )
        if source.ancestors:
            visible = with_ancestors(visible, source.ancestors)
        earlier = source.without(places)
        earlier = replace(earlier, rows=ws.store(earlier.rows))
        customers = Customers.of(source) if data.spec.customer else None
        baskets = int(ws.row("output/table:size", rows=hidden.rows)[0])
        return cls(data.with_transactions(earlier), visible, hidden, baskets, customers, order)

    def run(self, offers: Offers, pairs: Frequent, top: int) -> tuple[View, str]:
        """Try every method. Returns the table of hit rates, and a sentence that explains it."""
        ws, sold = offers.ws, self.earlier.transactions
        ranker, bestsellers = Ranker.of(offers, self.visible, top), offers.bestsellers(sold)
        ranks = ranker.by_rules()
        more: dict[str, Relation] = {}
        if self.customers:
            histories = Histories.of(offers, sold, self.customers, self.order)
            owners = ws.query("analysis/recommend/ranking:among", rows=self.customers.owners, baskets=self.hidden.rows)
            again = ws.query(
                "analysis/recommend/holdout:again",
                owners=owners,
                totals=histories.totals(),
                lines=ranker.lines,
                top=top,
            )
            more = {"buy again": ranker.by_score(again), "rules without history": ranks}
            ranks = ranker.by_rules(histories.habits(histories.next_visits(owners)))
        methods: dict[str, Relation] = {
            "rules": ranks,
            "rules, filled with bestsellers": ranker.filled(ranks, bestsellers),
            "bestsellers": ranker.filled(None, bestsellers),
            "cosine": ranker.by_score(self._cosine(ranker, pairs)),
            **more,
        }
        rows = ws.query(
            "analysis/recommend/holdout:trial",
            methods=methods,
            hidden=offers.coded(self.hidden).rows,
            baskets=self.baskets,
        )
        summary = (
            f"One item was hidden in each of {counted(self.baskets, 'later basket')}. A hit has it among the {top} "
            "offered; coverage is the share offered anything. The interval is 95%."
        )
        rows = ws.query("db/relations:all", rows=ws.store(rows))
        return View(rows, {column: column for column in _COLUMNS}, (("line", False),)), summary

    def _cosine(self, ranker: Ranker, pairs: Frequent) -> Query:
        ws = pairs.ws
        neighbours = ws.make(
            "analysis/recommend/holdout:neighbours",
            itemsets=pairs.exact.complete,
            mined=pairs.coded.codes,
            codes=ranker.offers.coded(self.earlier.transactions).codes,
            catalog=ranker.offers.catalog,
            most=_NEIGHBOURS,
        )
        return ws.query("analysis/recommend/holdout:cosine", lines=ranker.lines, neighbours=neighbours)
