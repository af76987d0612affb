"""For dense data: ANDing the words of every two items costs less than listing each basket's pairs."""

from __future__ import annotations

from math import ceil

from fimsql.db.dialect import WORD
from fimsql.db.query import WorkTable
from fimsql.mining import tuning
from fimsql.mining.plans.bitmaps import Bitmaps, Words
from fimsql.mining.plans.survey import Statistics, Survey


class DenseBitmaps(Bitmaps):
    name = "dense bitmaps"

    @staticmethod
    def suits(statistics: Statistics) -> bool:
        lines, words = statistics.lines, ceil(statistics.baskets / WORD)
        return lines is not None and lines.pairs_of_items * words < tuning.PAIR_OF_LINES_COST * lines.pairs_of_lines

    def items(self, survey: Survey) -> WorkTable:
        """Give every basket a bit, which it keeps in all passes, and count the items by their words."""
        ws, codes, lists, strings = self.ws, self.coded.codes, survey.lists, self.ws.dialect.bit_strings
        assert lists
        blocks = ceil(survey.statistics.baskets / (tuning.ROW_OF_STRINGS if strings else tuning.ROW_OF_WORDS))
        slots = ws.make("mining/plans/dense:slots", lists=lists, codes=codes, blocks=blocks)
        size = int(ws.row("mining/probes:slots", slots=slots)[0])
        columns = 1 if strings else ceil(size / WORD)
        template = "mining/plans/dense:item_strings" if strings else "mining/plans/dense:item_words"
        words = ws.make(template, slots=slots, lines=lists.lines, codes=codes, columns=columns, size=size)
        self.words = Words(columns, ceil(size / WORD), [words] * (blocks > 1))
        return ws.make("mining/plans/dense:items", item_words=words, codes=codes, columns=columns, whole=blocks == 1)
