"""What the bitmap plans share: Apriori's self-joins, over rows that carry baskets as the bits of words."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from fimsql.db.query import WorkTable
from fimsql.mining import tuning
from fimsql.mining.passes import Level
from fimsql.mining.plans.base import Plan


@dataclass(frozen=True)
class Words:
    """How a level's baskets are held."""

    #: The number of columns of bits in a row, and how many BIGINTs they amount to. A string of bits is one column.
    columns: int
    width: int
    #: Tables of id, parent, last, block and the words. If there are none, the level's own rows hold all the words.
    blocks: Sequence[WorkTable] = ()
    #: Each first item numbers only its own baskets.
    projected: bool = False


class Bitmaps(Plan):
    reads_lists = True
    words: Words
    _candidates: WorkTable | None = None

    def prepare(self, level: Level) -> None:
        self._candidates = None
        if level.length > 1:
            self.advance(level)
        if self.ancestors or self._pruning_pays(level):
            self._candidates = self.ws.make(
                "mining/plans/bitmaps:apriori_gen",
                k=level.length + 1,
                level=level.table,
                ancestors=self.ancestors,
                set_aside=self.sets_aside,
            )

    def advance(self, level: Level) -> None:
        """Replace the words of the level before with those of this one."""
        ws, words = self.ws, self.words
        if words.blocks:
            context = {"level_words": ws.union(words.blocks), "columns": words.columns, "sparse": words.projected}
            live = ws.spread(self.live(level), words.width)
            self.words = replace(words, blocks=[ws.make("mining/plans/bitmaps:words", live=live, **context)])

    def live(self, level: Level) -> WorkTable:
        return self.ws.make("mining/plans/bitmaps:live", level=level.table, set_aside=self.sets_aside)

    def extend(self, level: Level, one_in: int = 1) -> tuple[WorkTable, int]:
        words, candidates = self.words, self._candidates
        spread = not candidates and self._sharing_pays(level)
        work = level.candidates * words.width // max(1, level.live)
        frequent = self.ws.make(
            "mining/plans/bitmaps:count" if words.blocks else "mining/plans/bitmaps:count_whole",
            level_words=words.blocks and self.ws.union(words.blocks),
            candidates=candidates and self.ws.spread(candidates, words.width),
            columns=words.columns,
            set_aside=self.sets_aside and level.length > 1,
            spread=spread,
            siblings=self.ws.spread(level.table, work) if spread else level.table,
            k=level.length + 1,
            level=level.table,
            min_count=self.min_count,
            one_in=one_in,
        )
        return frequent, level.candidates - candidates.rows if candidates else 0

    def _sharing_pays(self, level: Level) -> bool:
        """Spreading a pass over the threads copies the itemsets' words, so it pays only if most candidates fail."""
        costly = level.candidates * self.words.width > tuning.WORTH_SHARING
        return costly and level.candidates > tuning.SHARED_CANDIDATES * level.live

    def _pruning_pays(self, level: Level) -> bool:
        """Whether to look up subsets before counting. On dense data few candidates fail, so counting is quicker."""
        if level.length == 1 or not self.ws.sees_data:
            return False
        # A candidate's subset is about as likely to have failed as any other candidate of the last pass.
        failed, words = 1 - level.table.rows / level.generated, self.words
        if words.projected and level.length == 2:
            failed = min(failed, tuning.PAIRS_FAILED)
        rows = sum(table.rows for table in words.blocks) / level.live if words.blocks else 1
        return failed * rows * (words.width + 4) > tuning.SUBSET_LOOKUP_COST
