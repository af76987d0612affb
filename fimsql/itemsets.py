"""A family of frequent itemsets in the database, condensed until someone needs them all."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from math import comb

from fimsql.db.query import Query, Rows, WorkTable
from fimsql.db.workspace import Workspace
from fimsql.errors import LimitError

# Subsets are looked up for this many rows at a time, so that a limit on rules can stop the work early.
_SUBSET_BATCH = 2_000_000


def too_many(limit: int) -> LimitError:
    return LimitError(
        f"There are more than {limit:,} frequent itemsets. Raise `min_support=` or `min_count=`, set `max_length=`, "
        "mine only the `closed=True` or `maximal=True` ones, or raise `max_itemsets=`."
    )


def choices(among: int, most: int, ceiling: int) -> Iterator[int]:
    """The ways to pick 0, 1, ... `most` of `among`, ending early with the first that passes `ceiling`."""
    for picked in range(min(among, most) + 1):
        yield (ways := comb(among, picked))
        if ways > ceiling:
            return


@dataclass
class Itemsets:
    """Each node stands for its codes plus any of its spare items, all at the same count. No two share an itemset."""

    ws: Workspace
    nodes: WorkTable  # id, codes, length, n, spare, spares
    max_length: int | None
    limit: int
    #: The nodes have nothing spare, and their codes ascend.
    expanded: bool = False
    _subsets: dict[tuple[int, int], WorkTable] = field(default_factory=dict)

    @cached_property
    def _shape_table(self) -> WorkTable:
        return self.ws.make("itemsets/shapes", nodes=self.nodes)

    @cached_property
    def shapes(self) -> list[tuple[int, int, int]]:
        """length, spares, and the number of such nodes."""
        rows = self.ws.fetch("all", rows=self._shape_table)
        return [(int(length), int(spares), int(nodes)) for length, spares, nodes in rows]

    @cached_property
    def longest(self) -> int:
        longest = max((length + spares for length, spares, _ in self.shapes), default=1)
        return min(longest, self.max_length or longest)

    @cached_property
    def by_length(self) -> Counter[int]:
        """How many itemsets have each length. Past the limit it is only a lower bound."""
        counts: Counter[int] = Counter()
        for length, spares, nodes in self.shapes:
            for picked, ways in enumerate(choices(spares, self.longest - length, self.limit)):
                counts[length + picked] += nodes * ways
        return counts

    def check_limit(self) -> None:
        if self.by_length.total() > self.limit:
            raise too_many(self.limit)

    def expansion(self, codes: WorkTable | None = None) -> Query:
        """A SELECT of every itemset as codes, length, n. Given `codes`, it holds items instead, and also grp."""
        self.check_limit()
        whole = all(length + spares <= self.longest and spares < 32 for length, spares, _ in self.shapes)
        if whole and self.ws.dialect.lambdas:
            return self.ws.query("itemsets/expand_sorted", nodes=self.nodes, codes=codes)
        nodes = self.ws.make("itemsets/decode", nodes=self.nodes, codes=codes) if codes else self.nodes
        return self.ws.query(
            "itemsets/expand", nodes=nodes, picks=self._picks, longest=self.longest, decoded=codes is not None
        )

    @cached_property
    def complete(self) -> WorkTable:
        """A node for every itemset, with its codes in ascending order."""
        return self.nodes if self.expanded else self.ws.make("itemsets/numbered", itemsets=self.expansion())

    def subsets(self) -> Iterator[WorkTable]:
        """id, length, n, dropped, subset_id, subset_n for `complete`, in parts that are built as they are reached."""
        shortest, rows = 2, 0
        for length in range(2, self.longest + 1):
            rows += length * self.by_length[length]
            if rows >= _SUBSET_BATCH or length == self.longest:
                yield self._subsets_of(shortest, length)
                shortest, rows = length + 1, 0
        if self.longest < 2:
            yield self._subsets_of(2, 2)

    def all_subsets(self) -> Rows:
        return self.ws.union(list(self.subsets()))

    def _subsets_of(self, shortest: int, longest: int) -> WorkTable:
        if (shortest, longest) not in self._subsets:
            self._subsets[shortest, longest] = self.ws.make(
                "itemsets/subsets", itemsets=self.complete, within=self.complete, shortest=shortest, longest=longest
            )
        return self._subsets[shortest, longest]

    @cached_property
    def _picks(self) -> WorkTable | None:
        # The most spare items of any node that has room for one, two, ... of them.
        reach = [
            most
            for picked in range(1, self.longest)
            if (most := max((s for length, s, _ in self.shapes if length + picked <= self.longest), default=0))
            >= picked
        ]
        if not reach:
            return None
        return self.ws.make("itemsets/picks", shapes=self._shape_table, reach=reach, longest=self.longest)
