"""Each basket as one row with the set of its codes, in shards that fit the memory."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil

from fimsql.baskets.codes import Coded
from fimsql.db.query import Query, Relation, WorkTable
from fimsql.mining import tuning


def radix(coded: Coded) -> str:
    """SQL for the factor that packs two codes into one integer, as narrow a one as will do."""
    size = coded.codes.rows + 1
    return str(size) if size * size < 2**31 else f"CAST({size} AS BIGINT)"


@dataclass(frozen=True)
class BasketLists:
    coded: Coded
    shards: Sequence[WorkTable]  # basket, codes, and their marks: head, even, odd

    def __str__(self) -> str:
        return str(self.coded.ws.union(self.shards))

    @property
    def lines(self) -> Query:
        """basket, code: a subquery."""
        return self.coded.ws.query("mining/basket_lists:lines", lists=self)


def gather(coded: Coded, itemsets: Relation | None = None) -> BasketLists:
    """With `itemsets`, only their items."""
    ws, source, held = coded.ws, coded.transactions, coded.rows_of(itemsets) if itemsets else coded.rows
    memory = ws.memory
    shards = ceil(coded.size / min(tuning.SHARD_ROWS, memory // tuning.BYTES_PER_ROW)) if memory else 1
    if shards < 2:
        return gather_part(coded, held)
    # Shards are ranges, so that each reads only its own part of a table that is in order. Keys are looked up just once.
    rows = ws.store(held) if source.keys else held
    one_in = max(1, min(coded.size // (shards * tuning.SAMPLED_PER_SHARD), source.groups.baskets // (shards * 100)))
    sampled = rows if source.keys else source.rows
    cuts = sorted(
        int(basket) for (basket,) in ws.fetch("mining/probes:cuts", rows=sampled, shards=shards, one_in=one_in)
    )
    tables = [_shard(coded, rows, low, high) for low, high in pairwise([None, *cuts, None])]
    return BasketLists(coded, tables)


def gather_part(coded: Coded, rows: Query) -> BasketLists:
    """One shard, from a subquery of basket, code."""
    return BasketLists(coded, [_shard(coded, rows, None, None)])


def _shard(coded: Coded, rows: Relation, low: int | None, high: int | None) -> WorkTable:
    shape = {"low": low, "high": high, "tail": tail(coded), "sorted": coded.ws.dialect.row_wise}
    return coded.ws.make("mining/basket_lists:gather", rows=rows, codes=coded.codes, **shape)


def tail(coded: Coded) -> int:
    """The last code that is not among the commonest, which share one word."""
    return max(0, coded.codes.rows - tuning.HEAD_ITEMS)
