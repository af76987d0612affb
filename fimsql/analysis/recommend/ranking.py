"""The best items to add to each basket. Ranks are basket, rank, code, the rule's `place`, and `times` bought."""

from __future__ import annotations

from dataclasses import dataclass

from fimsql.analysis.covers import holders
from fimsql.analysis.recommend.offers import Offers
from fimsql.baskets.transactions import Transactions
from fimsql.db.query import Relation, WorkTable

#: Each antecedent is first asked for this many more offers than are needed, and then for this many times as many.
_SPARE, _GROWTH = 3, 4
#: So many times the offers needed; and the baskets by which a rule's confidence is doubted beside them.
_HABITS_WEIGHED, _DOUBT = 3, 20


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

    def by_rules(self, habits: WorkTable | None = None) -> Relation:
        """By the confidence of the best rule; with `habits` (basket, code, times, share), by that plus the share."""
        ws, held = self.offers.ws, holders(self.offers.ws, self.offers.antecedents(), self.lines)
        ranks = self._surest(held)
        if not habits:
            return ranks
        scores = ws.query(
            "analysis/recommend/ranking:with_habits",
            ranks=ranks,
            holders=held,
            lines=self.lines,
            offers=self.offers.table,
            habits=habits,
            most=_HABITS_WEIGHED * self.top,
            doubt=_DOUBT,
        )
        return self.by_score(scores)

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
