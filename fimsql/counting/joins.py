"""The textbook: Agrawal and Srikant's apriori-gen, counted as their AprioriTid does, by joining basket rows."""

from __future__ import annotations

from fimsql.counting.counter import Level
from fimsql.db.query import WorkTable
from fimsql.encode import Coded


class Joins:
    aside = False

    def __init__(self, coded: Coded) -> None:
        self._ws = coded.ws
        self._codes = coded.codes
        self._lines = coded.lines()
        self._kin = coded.kin()
        self._need = coded.transactions.groups.least_need
        self._holders: WorkTable | None = None

    def first(self) -> WorkTable:
        return self._ws.make("joins/items", lines=self._lines, codes=self._codes, need=self._need)

    def prepare(self, level: Level) -> None:
        if level.length > 1:
            self._holders = self._ws.make(
                "joins/holders", k=level.length, level=level.table, holders=self._holders, lines=self._lines
            )

    def most(self, level: Level) -> int:
        return level.candidates

    def extend(self, level: Level, one_in: int = 1) -> tuple[WorkTable, int]:
        ws = self._ws
        context = {"k": level.length + 1, "level": level.table, "lines": self._lines, "need": self._need}
        if level.length == 1:
            return ws.make("joins/pairs", kin=self._kin, one_in=one_in, **context), 0
        candidates = ws.make("joins/candidates", one_in=one_in, **context)
        frequent = ws.make("joins/count", candidates=candidates, holders=self._holders, **context)
        return frequent, level.candidates - candidates.rows
