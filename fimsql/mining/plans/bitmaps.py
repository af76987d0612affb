"""What the bitmap plans share: Apriori's self-joins, over rows that carry baskets as the bits of words."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from itertools import accumulate

from fimsql.db.dialect import WORD
from fimsql.db.query import Query, WorkTable, used_up
from fimsql.mining import tuning
from fimsql.mining.families import census
from fimsql.mining.passes import Level
from fimsql.mining.plans.base import Plan


@dataclass(frozen=True)
class Words:
    """How a level's baskets are held."""

    #: The number of columns of bits in a row, and how many BIGINTs they amount to. A string of bits is one column.
    columns: int
    width: int
    #: For each shard, a table of id, parent, last, block and the words. With none, the level's own rows hold the words.
    blocks: list[WorkTable] = field(default_factory=list)
    #: Each first item numbers only its own baskets.
    projected: bool = False
    #: Each row of the blocks is a string of bits, and is to be read as one on any engine.
    strings: bool = False


class Bitmaps(Plan):
    reads_lists = True
    words: Words
    _candidates: WorkTable | None = None
    #: The length that the last leap ended at. That level came with its words, and its rows name no `sibling`.
    _landed = 0

    def prepare(self, level: Level) -> None:
        self._candidates = None
        if level.length == self._landed:
            return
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
            live = ws.spread(
                ws.fold("mining/plans/bitmaps:live", level=level.table, set_aside=self.sets_aside), words.width
            )
            context = {"live": live, "columns": words.columns, "sparse": words.projected, "strings": words.strings}
            blocks = [
                ws.make("mining/plans/bitmaps:words", level_words=old, **context) for old in used_up(words.blocks)
            ]
            self.words = replace(words, blocks=blocks)

    def live(self, level: Level) -> WorkTable:
        return self.ws.make("mining/plans/bitmaps:live", level=level.table, set_aside=self.sets_aside)

    def extend(self, level: Level, one_in: int = 1) -> tuple[WorkTable, int]:
        ws, words, candidates = self.ws, self.words, self._candidates
        context = {"k": level.length + 1, "level": level.table, "columns": words.columns, "one_in": one_in}
        context["candidates"] = candidates and ws.spread(candidates, words.width)
        if words.blocks:
            frequent = ws.make("mining/plans/bitmaps:count", sums=self._sums(**context), **context)
        else:
            spread = not candidates and self._sharing_pays(level)
            work = level.candidates * words.width // max(1, level.live)
            frequent = ws.make(
                "mining/plans/bitmaps:count_whole",
                set_aside=self.sets_aside and level.length > 1,
                spread=spread,
                siblings=ws.spread(level.table, work) if spread else level.table,
                **context,
            )
        return frequent, level.candidates - candidates.rows if candidates else 0

    def _sums(self, **context: object) -> Query:
        """The candidates' counts, added up a shard at a time. A join of all the shards' words might not fit memory."""
        ws, template, (*shards, last), sums = self.ws, "mining/plans/bitmaps:sums", self.words.blocks, None
        context |= {"strings": self.words.strings, "row_wise": ws.dialect.row_wise, "min_count": self.min_count}
        for shard in shards:
            sums = ws.make(template, level_words=shard, earlier_shards=sums, last_shard=False, **context)
        return ws.query(template, level_words=last, earlier_shards=sums, last_shard=True, **context)

    def leap(self, level: Level, room: int) -> tuple[list[WorkTable], int] | None:
        """Dynamic counting: where statements are dear, count as many lengths as have few candidates in all."""
        # A leap sets nothing aside, which a search for closed itemsets relies on to stay under its limit.
        if not self.ws.distant or self.ancestors or self.search.condensed:
            return None
        ws, words, length = self.ws, self.words, level.length
        deepest = min(self.families.widest - 1, self.longest - length)
        steps = min(deepest, tuning.LEAP_LENGTHS, tuning.LEAP_COLUMNS // words.columns)
        bounds = accumulate(map(self.families.candidates, range(1, steps + 1)))
        few = min(room, tuning.LEAP_WORDS / self._words_each(level))
        if len(within := [bound for bound in bounds if bound <= few]) < 2:
            return None

        def part(rows: WorkTable, *conditions: str) -> WorkTable:
            return ws.fold("mining/plans/leap:part", rows=rows, conditions=conditions)

        longest, going_on = length + len(within), ["lost > 0"] * self.sets_aside
        found = ws.make(
            "mining/plans/leap:leap",
            live=part(level.table, *going_on) if level.live < level.table.rows else level.table,
            blocks=words.blocks and ws.union(words.blocks),
            columns=words.columns,
            length=length,
            longest=longest,
            goes_on=len(within) < deepest,
        )
        counted = census(ws, itemsets := part(found, "head = 1"), None)
        # The first empty level ends the search.
        last = min(longest, max(counted, default=length) + 1)
        self._counted_ahead, self._landed = {last: counted[last]}, last
        if len(within) == deepest:
            self.longest = last
        if words.blocks:
            self.words = replace(words, blocks=[part(found, f"length = {last}", *going_on)])
        lengths = range(length + 1, last + 1)
        return [part(itemsets, f"length = {k}").holding(counted[k].whole.members) for k in lengths], within[-1]

    def _words_each(self, level: Level) -> float:
        """About how many words hold the baskets of one itemset."""
        words = self.words
        if not words.projected:
            return max(1, self.coded.transactions.groups.largest / WORD)
        return max(1, sum(table.rows for table in words.blocks) / level.live) * words.width

    def _sharing_pays(self, level: Level) -> bool:
        """Spreading a pass over the threads copies the itemsets' words, so it pays only if most candidates fail."""
        costly = not self.ws.distant and level.candidates * self.words.width > tuning.WORTH_SHARING
        return costly and level.candidates > tuning.SHARED_CANDIDATES * level.live

    def _pruning_pays(self, level: Level) -> bool:
        """Whether to look up subsets before counting. On dense data few candidates fail, so counting is quicker."""
        if level.length == 1 or not self.ws.sees_data:
            return False
        if self.ws.distant and level.candidates * self._words_each(level) <= tuning.LEAP_WORDS:
            return False
        # A candidate's subset is about as likely to have failed as any other candidate of the last pass.
        failed, words = 1 - level.table.rows / level.generated, self.words
        if words.projected and level.length == 2:
            failed = min(failed, tuning.PAIRS_FAILED)
        rows = sum(table.rows for table in words.blocks) / level.live if words.blocks else 1
        return failed * rows * (words.width + 4) > tuning.SUBSET_LOOKUP_COST
