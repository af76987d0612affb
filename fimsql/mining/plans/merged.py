"""For few items: equal baskets are merged, and each word has a weight."""

from __future__ import annotations

from fimsql.db.query import WorkTable
from fimsql.mining import tuning
from fimsql.mining.plans.base import Statistics, Survey
from fimsql.mining.plans.bitmaps import Bitmaps
from fimsql.mining.plans.packing import pack


class MergedBitmaps(Bitmaps):
    name = "merged bitmaps"

    @staticmethod
    def suits(statistics: Statistics) -> bool:
        return 0 < statistics.items <= tuning.MASKED_ITEMS

    def first(self, survey: Survey) -> WorkTable:
        patterns = self.ws.make("mining/plans/packing:patterns", rows=self.coded.rows)
        self.words, items = pack(self.coded, patterns=patterns)
        return items
