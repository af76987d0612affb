"""Finds the slices with the best scores. One step does all the work: extending some parents by every condition."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from math import log

from fimsql.analysis.explain.cells import Cells
from fimsql.analysis.explain.figure import SEARCHED
from fimsql.analysis.explain.slices import Slice
from fimsql.db.engines.base import Row
from fimsql.db.query import Query, WorkTable
from fimsql.mining.levels import climb
from fimsql.mining.passes import Level, Passes
from fimsql.mining.significance import ALPHA
from fimsql.spec.errors import LimitError
from fimsql.spec.methods import Search

#: What a condition must add beyond its cost, so that chance adds one to at most this share of the slices.
MARGIN = -log(ALPHA)
#: A slice must have moved more than the rest, even if that truly moved this many standard errors more than it seems to.
#: A slice that holds most of the rows must allow for more.
DOUBT = 2
#: A rest that rises from nearly nothing has no telling ratio, so it counts as rising by at most this factor.
_MOST_FACTOR = 10
#: The fewest and the most parents of a pass. Between those, they may cover this many cells, or a quarter of all.
_FEWEST_PARENTS, _MOST_PARENTS, _COVERED = 5, 200, 250_000
_FINALISTS = 12
#: On more cells than `_COVERED`, a column of more values than this, such as a product's id, would be most of the work
#: of every pass. Its values may then start a slice, but are not added to one.
_MANY_VALUES = 10_000


@dataclass(frozen=True)
class Found:
    slice: Slice
    #: 1 if it is above what is expected, and -1 if below.
    way: int
    #: If it is new, the slice whose other rows it was compared with.
    new_in: Slice | None
    #: The log likelihood ratio by which it is ranked, and that by which it is tested. Neither allows for noise yet.
    score: float
    tested: float
    #: How far it is beyond what the rest's move allows, and the factor by which the rest moved.
    gap: float
    factor: float
    cells: int


class SliceSearch(Passes):
    name = "histograms"

    def __init__(self, cells: Cells, search: Search, ways: Sequence[int]) -> None:
        super().__init__(cells.ws, search, 1)
        self.cells, self._ways = cells, ways
        self.totals, _ = cells.split(())
        #: A score over this is in units of noise.
        self.scale = 1.0
        #: Whether a parent that might have led to a better slice was passed over for lack of budget.
        self.narrowed = False
        self._root, self._columns = self.ws.store(cells.histogram([()])), column_table(cells)
        large = cells.table.rows > _COVERED
        columns = cells.space.columns.items()
        self._only_first = [at for at, each in columns if large and each.values > _MANY_VALUES and not each.several]
        self._parents: list[Slice] = [()]
        self._finalists: list[Found] = []

    def best(self) -> list[Found]:
        """The best slices of all lengths, in order."""
        self._finalists = []
        climb(self)
        return self._ranked(self._finalists)

    def best_single(self) -> list[Found]:
        """The best slices of one condition."""
        return self._ranked(self._read(self.first()[0], None, _FINALISTS))

    def polished(self, found: Found, rejected: Collection[Slice]) -> Found:
        """The best of the slice and its neighbours, which have one condition more, fewer or changed."""
        wider = list(self.cells.space.widened(found.slice))
        self._parents = [found.slice, *filter(None, wider)]
        histogram = self.cells.histogram(self._parents, skipped=self._only_first)
        if () in wider:
            context = {"root": self._root, "figure": self.cells.figure, "names": SEARCHED, "last": len(self._parents)}
            context["skipped"] = self._only_first
            histogram = self.ws.query("analysis/explain/search:with_root", histogram=histogram, **context)
            self._parents.append(())
        near = self._read(self._scored(self.ws.store(histogram)), None, _FINALISTS)
        return next((each for each in self._ranked(near) if each.slice not in rejected), found)

    def merit(self, found: Found) -> float:
        return found.score / self.scale - self.cells.space.cost(found.slice, MARGIN)

    def first(self) -> tuple[WorkTable, int]:
        self._parents = [()]
        return self._scored(self._root), self._conditions

    def measure(self, table: WorkTable, length: int) -> Row:
        """Notes the level's best slices, and picks the parents of the next."""
        self._finalists += self._read(table, None, _FINALISTS)
        parents: dict[Slice, int] = {}
        if length != self.search.max_length:
            floor = max([-MARGIN * length, *map(self.merit, self._finalists)])
            # A slice comes once for each direction and for each of its parents.
            most = 2 * length * _MOST_PARENTS
            candidates, room = self._read(table, floor, most), max(_COVERED, self.cells.table.rows // 4)
            self.narrowed |= len(candidates) == most or bool(candidates and self._only_first)
            for each in (each for each in candidates if each.slice not in parents):
                if len(parents) < _FEWEST_PARENTS or (len(parents) < _MOST_PARENTS and each.cells <= room):
                    parents[each.slice], room = each.cells, room - each.cells
                else:
                    self.narrowed = True
        self._parents = list(parents)
        # A pass is within its budget already, so the last figure says that no trial of it is wanted.
        return table.rows, len(parents) * self._conditions, self.search.limit

    def extend(self, level: Level, one_in: int = 1) -> tuple[WorkTable, int]:
        return self._scored(self.ws.store(self.cells.histogram(self._parents, skipped=self._only_first))), 0

    def too_many(self) -> LimitError:
        return LimitError(
            f"There are over {self.search.limit:,} slices to weigh. Name fewer columns, lower `max_length=`, "
            "or raise `max_itemsets=`."
        )

    @property
    def _conditions(self) -> int:
        """The candidates that one parent gives: each further condition, in each direction."""
        return len(self._ways) * sum(column.conditions for column in self.cells.space.columns.values())

    def _ranked(self, found: Sequence[Found]) -> list[Found]:
        """Sums differ in their last digits from run to run, which must not decide a tie."""
        return sorted(found, key=lambda each: (-float(f"{self.merit(each):.9g}"), -each.way, each.slice))

    def _scored(self, histogram: WorkTable) -> WorkTable:
        ws, space, figure, totals = self.ws, self.cells.space, self.cells.figure, self.totals
        ranges = [[each.place for each in parent if each.low < each.high] for parent in self._parents]
        width = max(map(len, ranges))
        listed = [
            (at, len(parent), space.cost(parent, MARGIN), *(ranges[at] + [0] * width)[:width])
            for at, parent in enumerate(self._parents)
        ]
        kinds = {"parent": "BIGINT", "size": "BIGINT", "cost": "DOUBLE"} | {f"range{i}": "BIGINT" for i in range(width)}
        shared = {"figure": figure, "totals": totals, "scale": self.scale}
        pairs = ws.query(
            "analysis/explain/search:pairs",
            conditions=conditions(self.cells, histogram, self._columns),
            histogram=histogram,
            parents=ws.load("parents", kinds, listed),
            columns=self._columns,
            ranges=width,
            longest=self.search.max_length,
            ways=self._ways,
            absence=log(1 + totals["a"].n / max(totals["b"].n, 1)),
            **shared,
        )
        gaps = ws.query("analysis/explain/search:gaps", pairs=pairs, doubt=DOUBT, most_factor=_MOST_FACTOR, **shared)
        return ws.make("analysis/explain/search:scored", gaps=gaps, only_first=self._only_first, **shared)

    def _read(self, scored: WorkTable, floor: float | None, most: int) -> list[Found]:
        rows = self.ws.fetch("analysis/explain/search:best", scored=scored, floor=floor, most=most)
        found = []
        for at, place, how, code, way, is_new, score, tested, gap, factor, cells in rows:
            parent = self._parents[int(at)]
            slice = self.cells.space.extended(parent, int(place), int(how), int(code))
            found.append(Found(slice, int(way), parent if is_new else None, score, tested, gap, factor, int(cells)))
        return found


def column_table(cells: Cells) -> WorkTable:
    """What the templates need to know of each column, and of place 0."""
    rows = [
        (place, each.first_ordered, int(each.exact), each.cuts, each.values, cells.space.column_cost(place) + MARGIN)
        for place, each in cells.space.columns.items()
    ]
    kinds = dict.fromkeys(("place", "first_ordered", "is_exact", "cuts", "size"), "BIGINT") | {"cost": "DOUBLE"}
    return cells.ws.load("columns", kinds, [(0, 0, 1, 0, 0, 0.0), *rows])


def conditions(cells: Cells, histogram: WorkTable, columns: WorkTable) -> Query:
    cuts = any(column.cuts for column in cells.space.columns.values())
    context = {"histogram": histogram, "columns": columns, "figure": cells.figure, "names": SEARCHED, "cuts": cuts}
    return cells.ws.query("analysis/explain/search:conditions", **context)
