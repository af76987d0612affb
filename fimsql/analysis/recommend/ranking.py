"""The best items to add to each basket. Ranks are basket, rank, code, the rule's `place`, and a habit's `times`."""

from __future__ import annotations

from dataclasses import dataclass

from fimsql.analysis.covers import holders
from fimsql.analysis.recommend.habits import Habits
from fimsql.analysis.recommend.offers import Offers
from fimsql.baskets.transactions import Transactions
from fimsql.db.query import Relation, WorkTable

#: Each antecedent is first asked for this many more offers than are needed, and then for this many times as many.
_SPARE, _GROWTH = 3, 4
#: So many times the offers needed; and the baskets by which a rule's confidence is doubted beside them.
_HABITS_WEIGHED, _DOUBT = 2, 20
#: A habit is not weighed if its share is under this part of the score that it would have to beat.
_SLIGHT = 0.5


@dataclass(frozen=True)
class Ranker:
    offers: Offers
    baskets: Transactions
    #: basket, code; repeats may remain.
    lines: WorkTable
    top: int

    @classmethod
    def of(cls, offers: Offers, baskets: Transactions, top: int) -> Ranker:
        return cls(
            offers, baskets, offers.ws.make("analysis/recommend/ranking:lines", rows=offers.coded(baskets).rows), top
        )

    def by_rules(self, habits: Habits | None = None) -> Relation:
        """By the confidence of the best rule; with `habits`, by that plus the item's share of the recent baskets."""
        ws, held = self.offers.ws, holders(self.offers.ws, self.offers.antecedents(), self.lines)
        ranks = self._surest(held)
        if not habits:
            return ranks
        context = {"ranks": ranks, "offers": self.offers.table, "doubt": _DOUBT, "top": self.top}
        context["radix"] = f"CAST({self.offers.catalog.rows + 1} AS BIGINT)"
        main = ws.make(
            "analysis/recommend/ranking:habits",
            habits=habits,
            lines=self.lines,
            most=_HABITS_WEIGHED * self.top,
            slight=_SLIGHT,
            **context,
        )
        scores = ws.query("analysis/recommend/ranking:with_habits", holders=held, habits=main, **context)
        ranked = ws.make("analysis/recommend/ranking:by_score", scores=scores, lines=None, top=self.top)
        others = ws.query("baskets/transactions:without", rows=ranks, baskets=ranked)
        return ws.query("db/relations:union", tables=[others, ranked])

    def by_score(self, scores: Relation) -> WorkTable:
        """From rows of basket, code, score, place and times."""
        return self.offers.ws.make(
            "analysis/recommend/ranking:by_score",
            scores=scores,
            lines=self.lines,
            top=self.top,
        )

    def filled(self, ranks: Relation | None, bestsellers: WorkTable) -> WorkTable:
        return self.offers.ws.make(
            "analysis/recommend/ranking:filled",
            ranks=ranks,
            rows=self.baskets.rows,
            lines=self.lines,
            bestsellers=bestsellers,
            top=self.top,
        )

    def _surest(self, held: Relation) -> Relation:
        """Few of the offers need be looked at: none past the place where one of a basket's antecedents has made enough.

        A basket that already holds too many of those is done again, with more.
        """
        ws, offers, top = self.offers.ws, self.offers.table, self.top
        parts: list[Relation] = []
        lines, turns = self.lines, top + _SPARE
        while True:
            cutoffs = ws.make("analysis/recommend/ranking:cutoffs", holders=held, offers=offers, turns=turns)
            ranks = ws.make(
                "analysis/recommend/ranking:ranks",
                holders=held,
                lines=lines,
                cutoffs=cutoffs,
                offers=offers,
                turns=turns,
                top=top,
            )
            short = ws.make("analysis/recommend/ranking:short", cutoffs=cutoffs, ranks=ranks, top=top)
            if not short.rows:
                return ws.query("db/relations:union", tables=[*parts, ranks])
            parts.append(ws.query("baskets/transactions:without", rows=ranks, baskets=short))
            held, lines = (
                ws.make("analysis/recommend/ranking:among", rows=each, baskets=short) for each in (held, lines)
            )
            turns *= _GROWTH
