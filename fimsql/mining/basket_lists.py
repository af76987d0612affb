"""Each basket as one row with the set of its codes, in shards that fit the memory."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise
from math import ceil

from fimsql.baskets.codes import Coded
from fimsql.db.query import Query, Relation, WorkTable
from fimsql.mining import tuning


def radix(coded: Coded) -> str:
    """SQL for the factor that packs two codes into one integer, which is a BIGINT only if it has to be."""
    size = coded.codes.rows + 1
    return str(size) if size * size < 2**31 else f"CAST({size} AS BIGINT)"


@dataclass(frozen=True)
class BasketLists:
    coded: Coded
    shards: list[WorkTable]  # basket, codes, and the marks of the codes: head, even, odd

    def __str__(self) -> str:
        return str(self.coded.ws.union(self.shards))

    @property
    def lines(self) -> Query:
        """A subquery with a row of basket and code for each item of each basket."""
        return self.coded.ws.query("mining/basket_lists:lines", lists=self)


def gather(coded: Coded, itemsets: Relation | None = None) -> BasketLists:
    """The baskets' lists. Given `itemsets`, the lists hold only the items that occur in those."""
    ws, source, held = coded.ws, coded.transactions, coded.rows_of(itemsets) if itemsets else coded.rows
    memory, in_order = ws.memory, _sorted_if_scattered(coded, held)
    shards = ceil(coded.size / min(tuning.SHARD_ROWS, memory // tuning.BYTES_PER_ROW)) if memory else 1
    if shards < 2:
        return gather_part(coded, in_order or held)
    # A shard is a range of baskets, so it reads only its own part of a table that is in order. Rows whose basket
    # numbers come from a join are stored first, so that the join runs once.
    rows = in_order or (ws.store(held) if source.keys else held)
    one_in = max(1, min(coded.size // (shards * tuning.SAMPLED_PER_SHARD), source.groups.baskets // (shards * 100)))
    sampled = source.rows if rows is held else rows
    cuts = sorted(
        int(basket) for (basket,) in ws.fetch("mining/probes:cuts", rows=sampled, shards=shards, one_in=one_in)
    )
    tables = [_shard(coded, rows, low, high) for low, high in pairwise([None, *cuts, None])]
    return BasketLists(coded, tables)


def gather_part(coded: Coded, rows: Relation) -> BasketLists:
    """The lists of these rows of basket and code, as one shard."""
    return BasketLists(coded, [_shard(coded, rows, None, None)])


def _shard(coded: Coded, rows: Relation, low: int | None, high: int | None) -> WorkTable:
    shape = {"low": low, "high": high, "tail": tail(coded), "sorted": coded.ws.dialect.row_wise}
    return coded.ws.make("mining/basket_lists:gather", rows=rows, codes=coded.codes, **shape)


def _sorted_if_scattered(coded: Coded, rows: Query) -> WorkTable | None:
    """If a basket's rows seldom lie together, DuckDB gathers large data more quickly by sorting it first."""
    ws = coded.ws
    if not (ws.sees_data and ws.dialect.row_group and coded.transactions.groups.baskets > tuning.WORTH_SORTING):
        return None
    seen, baskets = ws.row("mining/probes:first_rows", rows=coded.transactions.rows)
    return ws.make("mining/basket_lists:in_order", rows=rows) if baskets > tuning.SCATTERED * seen else None


def tail(coded: Coded) -> int:
    """The highest code of the tail. The codes above it are the commonest items, which make the head."""
    return max(0, coded.codes.rows - tuning.HEAD_ITEMS)
