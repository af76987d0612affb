"""Refuses a blow-up before the pass that would cause it, and never a run that would have fitted."""

from __future__ import annotations

from itertools import islice

from fimsql.counting.counter import Counter, Level
from fimsql.db.workspace import Workspace
from fimsql.itemsets import choices, too_many

# With fewer candidates than this, a pass costs little more than asking about it.
_WORTH_BOUNDING = 200_000
# A trial that expects at most this many times the widest family finds twice as much with a chance under 1e-10.
_TRIAL_FAMILIES = 60


def check_certain(ws: Workspace, level: Level, found: int, max_length: int | None, limit: int) -> None:
    """Refuse on the itemsets that Bonferroni's inequality proves frequent, however many passes away they are."""
    if level.candidates < max(min(_WORTH_BOUNDING, limit), 2 * level.table.rows):
        return
    room = (max_length or limit) - level.length + 1
    for among, pick, parents in ws.fetch("guard/certain", level=level.table, room=room):
        found += int(parents) * sum(islice(choices(int(among), int(pick), limit), 2, None))
    if found > limit:
        raise too_many(limit)


def check_trial(ws: Workspace, counter: Counter, level: Level, found: int, limit: int) -> None:
    """Where the next pass could go far past the limit, run a random share of it first."""
    room = limit - found
    one_in = room // (_TRIAL_FAMILIES * level.widest)
    if level.candidates > 2 * room and one_in >= 10:
        trial, _ = counter.extend(level, min(one_in, 1000))
        ws.drop(trial)
        if trial.rows * min(one_in, 1000) > 2 * room:
            raise too_many(limit)
