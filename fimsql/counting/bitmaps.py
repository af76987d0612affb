"""The same self-joins, over rows that carry baskets as the bits of BIGINT words.

Dense data numbers all baskets once. Sparse data counts its pairs by rows, and only then turns to words.
"""

from __future__ import annotations

from math import ceil

from fimsql.counting.counter import Level
from fimsql.db.workspace import WorkTable
from fimsql.encode import Coded

WORD = 63  # the sign bit cannot be shifted into
_WORDS_PER_ROW = 56
# Costs, in ANDs of one word.
_PAIR_OF_LINES = 4
_SUBSET_LOOKUP = 8


def radix(coded: Coded) -> str:
    """SQL for the factor that packs two codes into one integer, as narrow a one as will do."""
    size = coded.codes.rows + 1
    return str(size) if size * size < 2**31 else f"CAST({size} AS BIGINT)"


class Bitmaps:
    def __init__(self, coded: Coded) -> None:
        self._coded = coded
        self._ws = coded.ws
        self._kin = coded.kin()
        self._need = coded.transactions.groups.least_need
        # Items that were set aside could be kin to each other.
        self.aside = self._kin is None
        self._lines: WorkTable | None = None  # until there are words
        self._words: WorkTable | None = None  # unless the levels carry their own
        self._weights = [1]
        self._candidates: WorkTable | None = None

    def first(self) -> WorkTable:
        ws, coded = self._ws, self._coded
        groups = coded.transactions.groups
        if 0 < coded.codes.rows <= WORD:
            patterns = ws.make("bitmaps/patterns", rows=coded.rows)
            return self._pack(patterns.rows, patterns=patterns, lines=None)
        lines = coded.lines()
        items = ws.make("joins/items", lines=lines, codes=coded.codes, need=self._need)
        _, candidates, _ = ws.row("guard/families", level=items, aside=False)
        (pairs_of_lines,) = ws.row("bitmaps/sizes", lines=lines)
        if candidates * ceil(groups.largest / WORD) < _PAIR_OF_LINES * pairs_of_lines:
            return self._pack(groups.largest, patterns=None, lines=lines)
        self._lines = lines
        return items

    def prepare(self, level: Level) -> None:
        ws = self._ws
        ws.drop(self._candidates)
        if level.length > 1 and (self._lines or self._words):
            live = ws.make("bitmaps/live", level=level.table, aside=self.aside)
            spent = self._lines or self._words
            if self._lines:
                self._weights = [1] * _width(*ws.row("bitmaps/span", pairs=live))
                self._words = ws.make(
                    "bitmaps/project", pairs=live, lines=self._lines, weights=self._weights, radix=radix(self._coded)
                )
                self._lines = None
            else:
                self._words = ws.make("bitmaps/words", live=live, level_words=self._words, weights=self._weights)
            ws.drop(live, spent)
        self._candidates = None
        if not self._lines and (self._kin or self._pruning_pays(level)):
            self._candidates = ws.make(
                "bitmaps/candidates", k=level.length + 1, level=level.table, kin=self._kin, aside=self.aside
            )

    def extend(self, level: Level, one_in: int = 1) -> tuple[WorkTable, int]:
        context = {"k": level.length + 1, "level": level.table, "need": self._need, "one_in": one_in}
        if self._lines:
            return self._ws.make(
                "bitmaps/pairs", lines=self._lines, kin=self._kin, radix=radix(self._coded), **context
            ), 0
        frequent = self._ws.make(
            "bitmaps/count" if self._words else "bitmaps/count_whole",
            level_words=self._words,
            candidates=self._candidates,
            weights=self._weights,
            aside=self.aside and level.length > 1,
            **context,
        )
        return frequent, level.candidates - self._candidates.rows if self._candidates else 0

    def _pack(self, baskets: int, patterns: WorkTable | None, lines: WorkTable | None) -> WorkTable:
        """Give every basket a bit, and count the items."""
        ws, codes = self._ws, self._coded.codes
        blocks = max(1, ceil(baskets / (WORD * _WORDS_PER_ROW)))
        powers = self._coded.transactions.groups.largest.bit_length()
        slots = ws.make("bitmaps/slots", patterns=patterns, lines=lines, codes=codes, blocks=blocks, powers=powers)
        self._weights = [
            int(weight) for weight, words in ws.fetch("bitmaps/weights", slots=slots) for _ in range(int(words))
        ]
        words = ws.make("bitmaps/item_words", slots=slots, lines=lines, codes=codes, weights=self._weights)
        ws.drop(slots, patterns, lines)
        self._words = words if blocks > 1 else None
        return ws.make("bitmaps/items", item_words=words, codes=codes, weights=self._weights, whole=blocks == 1)

    def _pruning_pays(self, level: Level) -> bool:
        if level.length == 1:
            return False
        # A candidate's subset is about as likely to have failed as any other candidate of the last pass.
        failed = 1 - level.table.rows / level.generated
        rows = self._words.rows / level.live if self._words else 1
        return failed * rows * (len(self._weights) + 4) > _SUBSET_LOOKUP


def _width(pair_count: float, first_count: float) -> int:
    """Words to a row after projection: several, unless most of them would be empty or past the item's baskets."""
    words = first_count / WORD
    return 1 if words < 8 else 4 if words < 64 or pair_count < words else 8
