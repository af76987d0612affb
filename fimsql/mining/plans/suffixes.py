"""Projected bitmaps for an engine that works a row at a time: each line carries the rest of its sorted basket.

Pairs then come out of one unnest. No join is needed, no row is thrown away, and each first item's counters are updated
together.
"""

from __future__ import annotations

from fimsql.db.query import WorkTable
from fimsql.mining import tuning
from fimsql.mining.basket_lists import radix
from fimsql.mining.passes import Level
from fimsql.mining.plans.bitmaps import Words
from fimsql.mining.plans.projected import ProjectedBitmaps
from fimsql.mining.plans.survey import Statistics


class Suffixes(ProjectedBitmaps):
    name = "suffixes"
    _suffixes: WorkTable | None = None

    @staticmethod
    def suits(statistics: Statistics) -> bool:
        return statistics.row_wise

    def prepare(self, level: Level) -> None:
        if level.length == 1:
            self._suffixes, self._lists = self.ws.make("mining/plans/suffixes:suffixes", lists=self._lists), None
        super().prepare(level)

    def advance(self, level: Level) -> None:
        if not self._suffixes:
            return super().advance(level)
        ws, pairs, width = self.ws, self.live(level), tuning.ROW_WIDTHS[-1]
        hits = ws.query("mining/plans/suffixes:hits", suffixes=self._suffixes, pairs=pairs, radix=radix(self.coded))
        words = ws.make(
            "mining/projection:words", hits=hits, pairs=pairs, columns=width, cells=None, amounts=None, shards=1
        )
        self.words, self._suffixes = Words(width, width, [words], projected=True), None

    def extend(self, level: Level, one_in: int = 1) -> tuple[WorkTable, int]:
        if not self._suffixes:
            return super().extend(level, one_in)
        context: dict[str, object] = {"radix": radix(self.coded), "min_count": self.min_count}
        shape = {"suffixes": self._suffixes, "head_pairs": None, "slices": 1, "one_in": one_in}
        counted = self.ws.query("mining/plans/pairs:counted", **shape, **context)
        context |= {"counted": counted, "level": level.table, "ancestors": self.ancestors}
        return self.ws.make("mining/plans/pairs:pairs", **context), 0
