"""Thresholds that rise, level by level, as far as a budget needs and no further."""

from __future__ import annotations

from dataclasses import dataclass, field

from fimsql.db.query import WorkTable
from fimsql.db.workspace import Workspace
from fimsql.spec.methods import Budget


def lowest_count(ws: Workspace, table: WorkTable, most: int, candidates: bool = False) -> int:
    """The lowest threshold on `n` that leaves at most so many rows, or candidates that they make."""
    if not candidates and table.rows <= most:
        return 1
    return int(ws.row("mining/budget:lowest", level=table, most=most, candidates=candidates)[0])


@dataclass
class Thresholds:
    ws: Workspace
    budget: Budget
    #: For the level at hand.
    min_count: int
    min_counts: list[int] = field(default_factory=list)

    def keep(self, level: WorkTable) -> WorkTable:
        """The itemsets of a level that fit the budget."""
        if self.min_counts:
            self.min_count = max(self.min_count, lowest_count(self.ws, level, self.budget.itemsets))
            level = self.ws.make("mining/budget:kept", level=level, min_count=self.min_count)
        self.min_counts.append(self.min_count)
        return level

    def extend(self, level: WorkTable) -> WorkTable:
        """Those of them whose candidates fit it too."""
        if len(self.min_counts) < 2:
            return level
        self.min_count = max(self.min_count, lowest_count(self.ws, level, self.budget.candidates, candidates=True))
        return self.ws.make("mining/budget:kept", level=level, min_count=self.min_count)
