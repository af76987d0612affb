"""Pass 2 on sparse data, which is most of its time: every pair of lines in a basket adds one to a counter."""

from __future__ import annotations

from dataclasses import dataclass
from math import ceil

from fimsql.counting.lists import Lists, radix, tail
from fimsql.db.query import WorkTable

# The counters that stay in a core's cache.
_SLICE_COUNTERS = 100_000
# With fewer pairs of lines, counting the head apart costs more than it saves.
_WORTH_SPLITTING = 10_000_000
# A warehouse shares more lines than this among its workers anyway, and reads them at a higher price.
_REREAD_LINES = 2_000_000
_LANE = 2**21


@dataclass(frozen=True)
class Pairs:
    lists: Lists
    candidates: int
    lines: int
    pairs_of_lines: int

    def count(self, one_in: int, **context: object) -> WorkTable:
        coded, shards = self.lists.coded, self.lists.shards
        ws = coded.ws
        context |= {"one_in": one_in, "radix": radix(coded), "tail": tail(coded), "lists": self.lists}
        head = None
        large = self.pairs_of_lines > _WORTH_SPLITTING and one_in == 1
        if large and ws.dialect.lambdas and all(shard.rows < _LANE for shard in shards):
            head = ws.make("lists/head_pairs", shards=shards, codes=coded.codes, **context)
            context["lists"] = ws.make("lists/tails", **context)
        frequent = ws.make("lists/pairs", head_pairs=head, slices=self._slices(), **context)
        return frequent

    def _slices(self) -> int:
        """First items are counted in slices, side by side and each in the cache; but each slice reads every line."""
        if not self.lists.coded.ws.engine.memory and self.lines > _REREAD_LINES:
            return 1
        wanted = min(self.candidates, self.pairs_of_lines) / _SLICE_COUNTERS
        return 1 if wanted < 1 else 2 * min(8, ceil(min(wanted, self.pairs_of_lines / self.lines) / 2))
