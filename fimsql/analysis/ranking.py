"""The best items to add to each basket."""

from __future__ import annotations

from dataclasses import dataclass

from fimsql.analysis.covers import covers
from fimsql.analysis.saved_rules import SavedRules
from fimsql.baskets.transactions import Transactions
from fimsql.db.query import WorkTable
from fimsql.db.workspace import Workspace


@dataclass(frozen=True)
class Ranker:
    ws: Workspace
    baskets: Transactions
    top: int
    ignore_case: bool

    def by_rules(self, rules: SavedRules) -> WorkTable:
        """An offer for each item of each rule's consequent, placed by confidence."""
        return self.ws.make(
            "analysis/ranking:rule_offers", rules=rules.table, labelled=rules.labelled, fold=self.ignore_case
        )

    def by_sales(self, sold: Transactions) -> WorkTable:
        """An offer for each item, placed by the baskets that hold it."""
        return self.ws.make(
            "analysis/ranking:bestsellers", rows=sold.rows, baskets=sold.groups.baskets, fold=self.ignore_case
        )

    def rank(self, rules: tuple[SavedRules, WorkTable] | None, bestsellers: WorkTable | None) -> WorkTable:
        """basket, rank, place, filled: the first offers that each basket lacks. Those of rules come first."""
        ws = self.ws
        held = ws.make("analysis/ranking:held", rows=self.baskets.rows, fold=self.ignore_case)
        matches = None
        if rules:
            saved, offers = rules
            coded, members = saved.code(self.baskets, self.ignore_case)
            sides = ws.query("analysis/saved_rules:parts", members=members)
            antecedents = ws.make("analysis/ranking:antecedents", parts=sides)
            matches = {
                "holders": covers(coded, ws.make("analysis/ranking:distinct", antecedents=antecedents)),
                "offers": ws.make("analysis/ranking:by_antecedent", offers=offers, antecedents=antecedents),
            }
        return ws.make("analysis/ranking:ranks", held=held, matches=matches, bestsellers=bestsellers, top=self.top)
