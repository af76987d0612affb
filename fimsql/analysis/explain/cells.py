"""The rows that are searched, as cells: a cell is one or more rows that no slice can tell apart, with their sums."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import prod
from typing import Self

from fimsql.analysis.explain.codes import Codes
from fimsql.analysis.explain.figure import SEARCHED, Figure, Sums
from fimsql.analysis.explain.slices import Condition, Slice, Space
from fimsql.analysis.explain.targets import Targets
from fimsql.db.query import Query, WorkTable
from fimsql.db.session import Session


@dataclass(frozen=True)
class Cells(ABC):
    ws: Session
    figure: Figure
    space: Space
    table: WorkTable
    #: Conditions that the cells at hand meet: their segment, and that no slice above holds them.
    filters: tuple[str, ...]

    @property
    @abstractmethod
    def rows(self) -> Query:
        """The cells at hand, with all of their `Sums`."""

    @abstractmethod
    def holds(self, slice: Slice) -> str:
        """An SQL condition on `rows`, which is never NULL."""

    @abstractmethod
    def histogram(self, parents: Sequence[Slice], names: Sequence[str] = SEARCHED, extend: bool = True) -> Query:
        """parent, place, code, cells, and the sums of each parent's cells with that code. Place 0 is the whole parent.

        A parent is known by its position, and the empty slice must come alone. Without `extend`, there is only place 0.
        """

    @abstractmethod
    def words(self, condition: Condition) -> str:
        """The condition as the user reads it."""

    def where(self, condition: str) -> Self:
        return replace(self, filters=(*self.filters, condition))

    def without(self, slice: Slice) -> Self:
        return self.where(f"NOT ({self.holds(slice)})")

    def split(self, slice: Slice) -> tuple[dict[str, Sums], dict[str, Sums]]:
        """The sums of each side, inside the slice and outside it."""
        context = {"rows": self.rows, "figure": self.figure, "names": Sums._fields, "inside": self.holds(slice)}
        parts, width = [dict.fromkeys("ab", Sums()) for _ in range(2)], len(Sums._fields)
        for outside, *values in self.ws.fetch("analysis/explain/cells:split", None, **context):
            for at, side in enumerate(self.figure.sides):
                parts[int(outside)][side] = Sums.of(values[at * width : (at + 1) * width])
        return parts[0], parts[1]


@dataclass(frozen=True)
class TableCells(Cells):
    """Each has a code for each column: code1, code2, ..."""

    codes: Codes

    @classmethod
    def of(cls, targets: Targets, codes: Codes) -> TableCells:
        ws, figure, columns = codes.ws, targets.figure, codes.columns
        # Merging pays only if many rows are equal. But sums are tested cell by cell against their own past.
        merged = (figure.between and figure.of_sums) or 2 * prod(c.values for c in columns.values()) < targets.count
        table = ws.make("analysis/explain/cells:cells", rows=targets.rows, codes=codes, figure=figure, merged=merged)
        return cls(ws, figure, Space(columns), table, (), codes)

    @property
    def rows(self) -> Query:
        return self.ws.query("analysis/explain/cells:at_hand", cells=self)

    def holds(self, slice: Slice) -> str:
        return " AND ".join(f"code{place} BETWEEN {low} AND {high}" for place, low, high in slice) or "1 = 1"

    def histogram(self, parents: Sequence[Slice], names: Sequence[str] = SEARCHED, extend: bool = True) -> Query:
        ws, longest = self.ws, max(map(len, parents))
        if len(parents) == 1:
            covered = ws.query("analysis/explain/cells:covered_by_one", rows=self.where(self.holds(parents[0])).rows)
        else:
            # A parent is joined to the cells on its narrowest condition. A short one repeats that to fill its row.
            led = [sorted(parent, key=self._breadth) for parent in parents]
            padded = [(parent + parent[:1] * longest)[:longest] for parent in led]
            kinds = {f"{name}{at}": "BIGINT" for at in range(longest) for name in Condition._fields}
            listed = [(at, *(part for each in parent for part in each)) for at, parent in enumerate(padded)]
            places = [sorted({parent[at].place for parent in padded}) for at in range(longest)]
            table = ws.load("parents", {"parent": "BIGINT"} | kinds, listed)
            covered = ws.query("analysis/explain/cells:covered", cells=self, parents=table, places=places, names=names)
        extended = list(self.space.columns) if extend else []
        return ws.query("analysis/explain/cells:histogram", covered=covered, cells=self, places=extended, names=names)

    def words(self, condition: Condition) -> str:
        return self.codes.words(condition)

    def _breadth(self, condition: Condition) -> float:
        return (condition.high - condition.low + 1) / self.space.columns[condition.place].values
