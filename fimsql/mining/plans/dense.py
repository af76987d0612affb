"""For dense data: ANDing the words of every two items costs less than listing each basket's pairs."""

from __future__ import annotations

from math import ceil

from fimsql.db.dialect import WORD
from fimsql.db.query import WorkTable
from fimsql.mining import tuning
from fimsql.mining.plans.base import Statistics, Survey
from fimsql.mining.plans.bitmaps import Bitmaps
from fimsql.mining.plans.packing import pack


class DenseBitmaps(Bitmaps):
    name = "dense bitmaps"

    @staticmethod
    def suits(statistics: Statistics) -> bool:
        lines, words = statistics.lines, ceil(statistics.baskets / WORD)
        return lines is not None and lines.pairs_of_items * words < tuning.PAIR_OF_LINES_COST * lines.pairs_of_lines

    def first(self, survey: Survey) -> WorkTable:
        self.words, items = pack(self.coded, lists=survey.lists)
        return items
