"""What the level loop asks of a plan, and what a plan is chosen by."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from fimsql.baskets.codes import Coded
from fimsql.db.engines.base import Row
from fimsql.db.query import MANY, WorkTable
from fimsql.mining import tuning
from fimsql.mining.basket_lists import BasketLists, gather
from fimsql.mining.basket_masks import BasketMasks, merge
from fimsql.mining.item_covers import ItemCovers, cover_items
from fimsql.spec.methods import Search


@dataclass(frozen=True)
class Level:
    """The frequent itemsets of one length: Agrawal and Srikant's L(k), as a layer of a trie."""

    length: int
    table: WorkTable  # id, parent, last, n, lost, min_count, and whatever the plan adds
    generated: int  # the candidates that they came from
    pruned: int
    live: int  # those that were not set aside as perfect extensions
    candidates: int  # the pairs of live siblings, which the next pass starts from
    widest: int  # the most siblings of one parent


@dataclass(frozen=True)
class Lines:
    """What the baskets' lists show. A line is an item in a basket."""

    lines: int
    #: The pairs of lines that share a basket.
    pairs_of_lines: int
    #: The pairs of frequent items, within each group.
    pairs_of_items: int


@dataclass(frozen=True)
class Shares:
    """What the baskets' masks show, as shares of the largest group's baskets."""

    #: Each item's, the rarest first.
    items: Sequence[float]
    threshold: float
    #: Those that are left when equal ones merge.
    distinct: float


@dataclass(frozen=True)
class Statistics:
    counting: str
    #: Of the largest group.
    baskets: int
    #: None where they were not worth gathering, or in a script.
    lines: Lines | None = None
    #: The engine works a row at a time.
    row_wise: bool = False
    #: None where there are too many items for masks.
    shares: Shares | None = None
    max_length: int | None = None
    #: "closed" or "maximal", where a plan may find only those.
    only: str | None = None
    #: Only closed or maximal itemsets are wanted, and the baskets are few enough for `ItemCovers`.
    few_long_baskets: bool = False


@dataclass(frozen=True)
class Survey:
    """The statistics, with the tables that were made to get them, for a plan to go on from."""

    statistics: Statistics
    masks: BasketMasks | None = None
    lists: BasketLists | None = None
    frequent_items: WorkTable | None = None
    covers: ItemCovers | None = None

    @classmethod
    def of_masks(cls, coded: Coded, search: Search) -> Survey:
        """The first look, which takes a scan only if there are few items."""
        ws, source = coded.ws, coded.transactions
        # A closure may hold an item with its own category, or be longer than the limit.
        groups, only = source.groups, None if source.ancestors or search.max_length else search.only
        statistics = Statistics(
            search.counting, groups.largest, row_wise=ws.dialect.row_wise, max_length=search.max_length, only=only
        )
        if search.only and search.counting != "joins" and ws.sees_data and (covers := cover_items(coded)):
            return cls(replace(statistics, few_long_baskets=True), covers=covers)
        most = tuning.MASKED_ITEMS * (tuning.CLOSURE_WIDENING if only else 1)
        if search.counting == "joins" or not (masks := merge(coded, most)):
            return cls(statistics)
        counts = ws.fetch("mining/probes:shares", counts=source.item_counts, codes=coded.codes)
        items = [min(1, n / baskets) for n, baskets, _ in counts]
        shares = Shares(items, counts[0][2] / counts[0][1], masks.root.rows / groups.baskets)
        return cls(replace(statistics, shares=shares), masks)

    def with_lists(self, coded: Coded) -> Survey:
        """The second, for the plans that need it."""
        ws, groups, statistics = coded.ws, coded.transactions.groups, self.statistics
        lists = gather(coded)
        items = ws.make("mining/plans/joins:items", lines=lists.lines, codes=coded.codes, min_count=groups.floor)
        if not ws.sees_data:
            return Survey(statistics, None, lists, items)
        _, pairs_of_items, _ = map(int, ws.row("mining/probes:families", level=items, set_aside=False))
        lines, pairs_of_lines = map(int, ws.row("mining/probes:lines", lists=lists))
        return Survey(replace(statistics, lines=Lines(lines, pairs_of_lines, pairs_of_items)), None, lists, items)


class Passes(ABC):
    """Counts one level after another: of itemsets, or of sequences."""

    #: As a pass reports it.
    name: ClassVar[str]
    #: Whether an item that costs its parent no basket is set aside, to be multiplied out at the end.
    sets_aside = False
    #: Whether any two siblings make a candidate, so that the guard can prove some of those frequent uncounted.
    joins_siblings = True
    #: Whether a level has words, which are worth shedding once it has been extended.
    slims = True
    #: "closed" or "maximal", if it finds only those.
    only: str | None = None

    def __init__(self, coded: Coded) -> None:
        self.coded, self.ws = coded, coded.ws
        self.ancestors = coded.ancestors()
        self.min_count = coded.transactions.groups.floor

    def families(self, table: WorkTable, length: int) -> Row:
        """A `Level`'s last three figures."""
        return self.ws.row("mining/probes:families", (MANY,) * 3, level=table, set_aside=self.sets_aside and length > 1)

    @abstractmethod
    def prepare(self, level: Level) -> None:
        """Get ready to extend `level`, which has just been counted."""

    def most(self, level: Level) -> int:
        """No more than this many of its candidates can be frequent."""
        return level.candidates

    @abstractmethod
    def extend(self, level: Level, one_in: int = 1) -> tuple[WorkTable, int]:
        """The next level, and how many candidates were pruned. `one_in` extends only that share of `level`."""


class Plan(Passes):
    """A way to count itemsets."""

    #: Whether it starts from the baskets' lists, and is chosen by what they show.
    reads_lists: ClassVar[bool] = False

    def __init__(self, coded: Coded, search: Search) -> None:
        super().__init__(coded)
        self.search = search
        # One perfect extension could be another's ancestor; and multiplying them out takes a look at the data.
        self.sets_aside = self.ancestors is None and self.ws.sees_data

    @staticmethod
    @abstractmethod
    def suits(statistics: Statistics) -> bool:
        """A pure function."""

    @abstractmethod
    def first(self, survey: Survey) -> WorkTable:
        """The frequent items."""

    def nodes(self, levels: Sequence[WorkTable], set_aside: Sequence[int]) -> WorkTable:
        """All that was found. `set_aside` has the lengths at which any perfect extension was."""
        return self.ws.make("mining/levels:nodes", levels=levels, set_aside=set_aside)
