"""Refuses a blow-up before the pass that would cause it, and never a run that would have fitted."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import islice

from fimsql.counting.counter import Counter, Level
from fimsql.db.query import WorkTable
from fimsql.db.workspace import Workspace
from fimsql.itemsets import choices, too_many

# With fewer candidates than this, a pass costs little more than asking about it.
_WORTH_BOUNDING = 200_000
# A trial that expects at most this many times the widest family finds twice as much with a chance under 1e-10.
_TRIAL_FAMILIES = 60
_GLANCED_CANDIDATES = 2_000_000


@dataclass(frozen=True)
class Guard:
    ws: Workspace
    counter: Counter
    limit: int
    max_length: int | None
    #: The limit is on all that is frequent, and so also on what has only been proved so.
    proves: bool

    def check_certain(self, level: Level, found: int) -> None:
        if level.candidates >= max(min(_WORTH_BOUNDING, self.limit), 2 * level.table.rows):
            self._prove(level.table, level.length, found)

    def check_trial(self, level: Level, found: int) -> None:
        """Where the next pass could be long, or go far past the limit, run a random share of it first."""
        room, most = self.limit - found, self.counter.most(level)
        if self.proves and most > 10 * _GLANCED_CANDIDATES:
            glance, _ = self.counter.extend(level, most // _GLANCED_CANDIDATES)
            self._prove(glance, level.length + 1, found + glance.rows)
        one_in = min(1000, room // (_TRIAL_FAMILIES * level.widest))
        if most > 2 * room and one_in >= 10:
            trial, _ = self.counter.extend(level, one_in)
            if trial.rows * one_in > 2 * room:
                raise too_many(self.limit)

    def _prove(self, table: WorkTable, length: int, found: int) -> None:
        """Refuse on the itemsets that Bonferroni's inequality proves frequent, however many passes away they are."""
        if not self.proves:
            return
        room = (self.max_length or self.limit) - length + 1
        for among, pick, parents in self.ws.fetch("guard/certain", level=table, room=room):
            found += int(parents) * sum(islice(choices(int(among), int(pick), self.limit), 2, None))
        if found > self.limit:
            raise too_many(self.limit)
