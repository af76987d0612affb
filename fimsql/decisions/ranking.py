"""The best items to add to each basket."""

from __future__ import annotations

from dataclasses import dataclass

from fimsql.db.query import WorkTable
from fimsql.db.workspace import Workspace
from fimsql.decisions.saved import SavedRules
from fimsql.reach import holders
from fimsql.transactions import Transactions


@dataclass(frozen=True)
class Ranker:
    ws: Workspace
    baskets: Transactions
    top: int
    ignore_case: bool

    def by_rules(self, rules: SavedRules) -> WorkTable:
        """An offer for each item of each rule's consequent, placed by confidence."""
        return self.ws.make("recommend/rule_offers", rules=rules.table, labelled=rules.labelled, fold=self.ignore_case)

    def by_sales(self, sold: Transactions) -> WorkTable:
        """An offer for each item, placed by the baskets that hold it."""
        return self.ws.make("recommend/bestsellers", rows=sold.rows, baskets=sold.groups.baskets, fold=self.ignore_case)

    def rank(self, rules: tuple[SavedRules, WorkTable] | None, bestsellers: WorkTable | None) -> WorkTable:
        """basket, rank, place, filled: the first offers that each basket lacks. Those of rules come first."""
        ws = self.ws
        held = ws.make("recommend/held", rows=self.baskets.rows, fold=self.ignore_case)
        matches = None
        if rules:
            saved, offers = rules
            coded, members = saved.code(self.baskets, self.ignore_case)
            sides = ws.query("score/parts", members=members)
            antecedents = ws.make("recommend/antecedents", parts=sides)
            matches = {
                "holders": holders(coded, ws.make("recommend/distinct", antecedents=antecedents)),
                "offers": ws.make("recommend/by_antecedent", offers=offers, antecedents=antecedents),
            }
        return ws.make("recommend/ranks", held=held, matches=matches, bestsellers=bestsellers, top=self.top)
