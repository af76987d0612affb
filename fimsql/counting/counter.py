"""What the level loop asks of a way of counting."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol

from fimsql.db.query import WorkTable


@dataclass(frozen=True)
class Level:
    """The frequent itemsets of one length."""

    length: int
    table: WorkTable  # id, parent, last, n, lost, need, and whatever the way of counting adds
    generated: int  # the candidates that they came from
    pruned: int
    live: int  # those that were not set aside
    candidates: int  # the pairs of live siblings, which the next pass starts from
    widest: int  # the most siblings of one parent


class Counter(Protocol):
    #: Whether an item that costs its parent no baskets is set aside, to be multiplied out at the end.
    aside: bool

    def first(self) -> WorkTable:
        """The frequent items."""

    def prepare(self, level: Level) -> None:
        """Get ready to extend `level`, which has just been counted."""

    def most(self, level: Level) -> int:
        """No more than this many of its candidates can be frequent."""

    def extend(self, level: Level, one_in: int = 1) -> tuple[WorkTable, int]:
        """The next level, and how many candidates were pruned. `one_in` extends only that share of `level`."""
