"""The textbook: Agrawal and Srikant's apriori-gen, counted as their AprioriTid does, by joining basket rows."""

from __future__ import annotations

from fimsql.db.query import WorkTable
from fimsql.mining.passes import Level
from fimsql.mining.plans.base import Plan
from fimsql.mining.plans.survey import Statistics, Survey


class Joins(Plan):
    name = "joins"
    _lines: WorkTable
    #: The baskets that hold each itemset of the last level.
    _holders: WorkTable | None = None

    @staticmethod
    def suits(statistics: Statistics) -> bool:
        return statistics.counting == "joins"

    def items(self, survey: Survey) -> WorkTable:
        self._lines, self.sets_aside = self.coded.lines(), False
        return self.ws.make(
            "mining/plans/joins:items", lines=self._lines, codes=self.coded.codes, min_count=self.min_count
        )

    def prepare(self, level: Level) -> None:
        if level.length > 1:
            self._holders = self.ws.make(
                "mining/plans/joins:holders",
                k=level.length,
                level=level.table,
                holders=self._holders,
                lines=self._lines,
            )

    def extend(self, level: Level, one_in: int = 1) -> tuple[WorkTable, int]:
        ws = self.ws
        context = {"k": level.length + 1, "level": level.table, "lines": self._lines, "min_count": self.min_count}
        if level.length == 1:
            return ws.make("mining/plans/joins:pairs", ancestors=self.ancestors, one_in=one_in, **context), 0
        if ws.repeatable:
            return ws.make("mining/plans/joins:count", holders=self._holders, **context), 0
        candidates = ws.make("mining/plans/joins:apriori_gen", one_in=one_in, **context)
        frequent = ws.make("mining/plans/joins:count", candidates=candidates, holders=self._holders, **context)
        return frequent, level.candidates - candidates.rows
