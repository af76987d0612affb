"""Refuses a blow-up before the pass that would cause it, and never a run that would have fitted."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import islice

from fimsql.db.query import WorkTable
from fimsql.db.workspace import Workspace
from fimsql.mining import tuning
from fimsql.mining.itemsets import choices, too_many
from fimsql.mining.plans.base import Level, Passes


@dataclass(frozen=True)
class Guard:
    ws: Workspace
    plan: Passes
    limit: int
    max_length: int | None
    #: The limit is on all that is frequent, and so also on what has only been proved so.
    proves: bool
    condensed: bool

    def check_found(self, found: int) -> None:
        if found > self.limit:
            raise too_many(self.limit, self.condensed)

    def check_certain(self, level: Level, found: int) -> None:
        if self.ws.sees_data and level.candidates >= max(min(tuning.WORTH_BOUNDING, self.limit), 2 * level.table.rows):
            self._prove(level.table, level.length, found)

    def check_trial(self, level: Level, found: int) -> None:
        """Where the next pass could be long, or go far past the limit, run a random share of it first."""
        if not self.ws.sees_data:
            return
        room, most = self.limit - found, self.plan.most(level)
        if self.proves and most > 10 * tuning.GLANCED_CANDIDATES:
            glance, _ = self.plan.extend(level, most // tuning.GLANCED_CANDIDATES)
            self._prove(glance, level.length + 1, found + glance.rows)
        one_in = min(1000, room // (tuning.TRIAL_FAMILIES * level.widest))
        if most > 2 * room and one_in >= 10:
            trial, _ = self.plan.extend(level, one_in)
            if trial.rows * one_in > 2 * room:
                raise too_many(self.limit, self.condensed)

    def _prove(self, table: WorkTable, length: int, found: int) -> None:
        """Refuse on the itemsets that Bonferroni's inequality proves frequent, however many passes away they are."""
        if not self.proves:
            return
        room = (self.max_length or self.limit) - length + 1
        for among, pick, parents in self.ws.fetch("mining/probes:certain", level=table, room=room):
            found += int(parents) * sum(islice(choices(int(among), int(pick), self.limit), 2, None))
        self.check_found(found)
