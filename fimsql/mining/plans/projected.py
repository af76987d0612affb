"""For sparse data, and for scripts: pairs are counted from the baskets' lists, and only then turned into words."""

from __future__ import annotations

from dataclasses import replace
from math import ceil

from fimsql.db.dialect import WORD
from fimsql.db.query import MANY, WorkTable
from fimsql.mining import tuning
from fimsql.mining.basket_lists import BasketLists
from fimsql.mining.passes import Level
from fimsql.mining.plans.bitmaps import Bitmaps, Words
from fimsql.mining.plans.pairs import count_pairs
from fimsql.mining.plans.survey import Lines, Statistics, Survey
from fimsql.mining.projection import Projection


class ProjectedBitmaps(Bitmaps):
    name = "projected bitmaps"
    #: The lists are kept only until the pairs have their words.
    _lists: BasketLists | None
    _lines: Lines | None
    #: The pairs with their words, if one string of bits holds all of a pair's baskets.
    _pairs: WorkTable | None = None

    @staticmethod
    def suits(statistics: Statistics) -> bool:
        return True

    def items(self, survey: Survey) -> WorkTable:
        assert survey.frequent_items
        self._lists, self._lines = survey.lists, survey.statistics.lines
        return survey.frequent_items

    def prepare(self, level: Level) -> None:
        self._pairs = None
        if level.length > 1:
            super().prepare(level)

    def advance(self, level: Level) -> None:
        if self._lists:
            self.words, self._lists = self._project(self._lists, self.live(level)), None
        else:
            super().advance(level)

    def most(self, level: Level) -> int:
        if level.length > 1 or not self._lines:
            return level.candidates
        return min(level.candidates, self._lines.pairs_of_lines // self.coded.transactions.groups.lowest_min_count)

    def extend(self, level: Level, one_in: int = 1) -> tuple[WorkTable, int]:
        if self._lists:
            context = {"level": level.table, "min_count": self.min_count, "ancestors": self.ancestors}
            return count_pairs(self._lists, self._lines, one_in, **context), 0
        return super().extend(replace(level, table=self._pairs or level.table), one_in)

    def leap(self, level: Level, room: int) -> tuple[list[WorkTable], int] | None:
        return super().leap(level, room) if level.length > 1 else None  # single items have no words

    def _project(self, lists: BasketLists, pairs: WorkTable) -> Words:
        ws, shards, projection = self.ws, len(lists.shards), Projection(lists, pairs, least=2, uses_up_lists=True)
        mean, most, pair_count, first_count = ws.row("mining/probes:span", (MANY, MANY, 1, 1), pairs=pairs)
        # One string for each pair saves every later pass a GROUP BY. Building them cannot spill, so they must fit.
        padded = pairs.rows * (most / tuning.STRING_SHARES[-1] + 3 * mean) / 8
        fit = shards == 1 and most <= tuning.LONGEST_STRING and padded < min(ws.memory or 0, 2**31) / 8
        if ws.dialect.bit_strings and fit and first_count < tuning.SPARSEST_STRING * pair_count:
            sizes = sorted({8 * ceil(max(256, most / share) / 8) for share in tuning.STRING_SHARES})
            self._pairs = projection.strings(sizes)
            return Words(1, ceil(first_count / WORD), projected=True)
        # A row holds several words, unless most of those would be empty.
        words, (narrow, middle, wide) = first_count / shards / WORD, tuning.ROW_WIDTHS
        few, many = tuning.WIDER_FROM
        width = narrow if words < few else middle if words < many or pair_count / shards < words else wide
        return Words(width, width, projection.words(width), projected=True)
