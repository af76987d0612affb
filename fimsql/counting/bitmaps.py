"""The same self-joins, over rows that carry baskets as the bits of BIGINT words.

Dense data numbers all baskets once. Sparse data counts its pairs by rows, and only then turns to words.
"""

from __future__ import annotations

from math import ceil

from fimsql.counting.counter import Level
from fimsql.counting.lists import Lists, gather
from fimsql.counting.pairs import Pairs
from fimsql.db.engines.base import Engine
from fimsql.db.query import WorkTable
from fimsql.encode import Coded

WORD = 63  # the sign bit cannot be shifted into
_MASKED_ITEMS = WORD  # with no more than these, a basket is one word
# The baskets of one row: in BIGINT columns, or in strings of bits.
_ROW_OF_WORDS, _ROW_OF_STRINGS = 56 * WORD, 16_384
# After projection, strings are built in three sizes: these shares of the longest.
_LONGEST_STRING, _STRING_SHARES = 2**19, (1, 6, 36)
# On sparse data nearly all pairs fail, but few of those whose items are frequent with a third.
_PAIRS_FAILED = 0.2
# Costs, in ANDs of one word.
_WORTH_SHARING = 500_000
_PAIR_OF_LINES = 4
_SUBSET_LOOKUP = 8


class Bitmaps:
    def __init__(self, coded: Coded) -> None:
        self._coded = coded
        self._ws = coded.ws
        self._kin = coded.kin()
        self._need = coded.transactions.groups.least_need
        # Items that were set aside could be kin to each other.
        self.aside = self._kin is None
        self._pairs: Pairs | None = None  # until there are words
        self._words: list[WorkTable] = []  # unless the levels carry their own
        self._pair_words: WorkTable | None = None  # in place of the second level, which was counted without them
        self._weights = [1]
        self._row_words = 1
        self._projected = False
        self._candidates: WorkTable | None = None

    def first(self) -> WorkTable:
        ws, coded = self._ws, self._coded
        groups = coded.transactions.groups
        if 0 < coded.codes.rows <= _MASKED_ITEMS:
            patterns = ws.make("bitmaps/patterns", rows=coded.rows)
            return self._pack(patterns.rows, patterns=patterns, lists=None)
        lists = gather(coded)
        items = ws.make("joins/items", lines=lists.lines, codes=coded.codes, need=self._need)
        _, candidates, _ = map(int, ws.row("guard/families", level=items, aside=False))
        lines, pairs_of_lines = map(int, ws.row("lists/sizes", lists=lists))
        if candidates * ceil(groups.largest / WORD) < _PAIR_OF_LINES * pairs_of_lines:
            return self._pack(groups.largest, patterns=None, lists=lists)
        self._pairs = Pairs(lists, candidates, lines, pairs_of_lines)
        return items

    def prepare(self, level: Level) -> None:
        ws = self._ws
        self._candidates = self._pair_words = None
        if level.length > 1 and (self._pairs or self._words):
            live = ws.make("bitmaps/live", level=level.table, aside=self.aside)
            if self._pairs:
                self._project(self._pairs.lists, live)
            else:
                context = {"level_words": ws.union(self._words), "weights": self._weights, "sparse": self._projected}
                self._words = [ws.make("bitmaps/words", live=live, **context)]
        if not self._pairs and (self._kin or self._pruning_pays(level)):
            self._candidates = ws.make(
                "bitmaps/candidates", k=level.length + 1, level=level.table, kin=self._kin, aside=self.aside
            )

    def most(self, level: Level) -> int:
        return min(level.candidates, self._pairs.pairs_of_lines // self._need) if self._pairs else level.candidates

    def extend(self, level: Level, one_in: int = 1) -> tuple[WorkTable, int]:
        ws = self._ws
        if self._pairs:
            return self._pairs.count(one_in, level=level.table, need=self._need, kin=self._kin), 0
        frequent = ws.make(
            "bitmaps/count" if self._words else "bitmaps/count_whole",
            level_words=self._words and ws.union(self._words),
            candidates=self._candidates,
            weights=self._weights,
            aside=self.aside and level.length > 1,
            shared=self._projected and not self._candidates and level.candidates * self._row_words > _WORTH_SHARING,
            k=level.length + 1,
            level=self._pair_words if level.length == 2 and self._pair_words else level.table,
            need=self._need,
            one_in=one_in,
        )
        return frequent, level.candidates - self._candidates.rows if self._candidates else 0

    def _pack(self, baskets: int, patterns: WorkTable | None, lists: Lists | None) -> WorkTable:
        """Give every basket a bit, and count the items."""
        ws, codes = self._ws, self._coded.codes
        strings = ws.dialect.bit_strings
        blocks = max(1, ceil(baskets / (_ROW_OF_STRINGS if strings else _ROW_OF_WORDS)))
        powers = self._coded.transactions.groups.largest.bit_length()
        slots = ws.make("bitmaps/slots", patterns=patterns, lists=lists, codes=codes, blocks=blocks, powers=powers)
        sizes = [(int(weight), int(size)) for weight, size in ws.fetch("bitmaps/weights", slots=slots)]
        word_weights = [weight for weight, size in sizes for _ in range(ceil(size / WORD))]
        self._weights = [weight for weight, _ in sizes] if strings else word_weights
        self._row_words = len(word_weights)
        words = ws.make(
            "bitmaps/item_strings" if strings else "bitmaps/item_words",
            slots=slots,
            lines=lists and lists.lines,
            codes=codes,
            weights=self._weights,
            sizes=sizes,
        )
        self._words = [words] if blocks > 1 else []
        return ws.make("bitmaps/items", item_words=words, codes=codes, weights=self._weights, whole=blocks == 1)

    def _project(self, lists: Lists, pairs: WorkTable) -> None:
        ws, shards = self._ws, len(lists.shards)
        mean, most, pair_count, first_count = ws.row("bitmaps/span", pairs=pairs)
        if shards == 1 and _strings_fit(ws.engine, pairs.rows, mean, most) and _strings_pay(pair_count, first_count):
            sizes = sorted({8 * ceil(max(256, most / share) / 8) for share in _STRING_SHARES})
            (self._pair_words,) = lists.project("bitmaps/project_whole", pairs, least=2, sizes=sizes)
            self._row_words = ceil(first_count / WORD)
        else:
            self._row_words = _width(pair_count / shards, first_count / shards)
            self._weights = [1] * self._row_words
            self._words = lists.project("bitmaps/project", pairs, least=2, weights=self._weights)
        self._pairs, self._projected = None, True

    def _pruning_pays(self, level: Level) -> bool:
        if level.length == 1:
            return False
        # A candidate's subset is about as likely to have failed as any other candidate of the last pass.
        failed = 1 - level.table.rows / level.generated
        if self._projected and level.length == 2:
            failed = min(failed, _PAIRS_FAILED)
        rows = sum(table.rows for table in self._words) / level.live if self._words else 1
        return failed * rows * (self._row_words + 4) > _SUBSET_LOOKUP


def _strings_fit(engine: Engine, pairs: int, mean: float, most: int) -> bool:
    """Building them does not spill."""
    padded = pairs * (most / _STRING_SHARES[-1] + 3 * mean) / 8
    return engine.dialect.bit_strings and most <= _LONGEST_STRING and padded < min(engine.memory or 0, 2**31) / 8


def _strings_pay(pair_count: float, first_count: float) -> bool:
    """One string for each pair spares every later pass a GROUP BY, but cannot skip empty words."""
    return first_count < 2 * WORD * pair_count


def _width(pair_count: float, first_count: float) -> int:
    """Words to a row after projection: several, unless most of them would be empty or past the item's baskets."""
    words = first_count / WORD
    return 1 if words < 8 else 4 if words < 64 or pair_count < words else 8
