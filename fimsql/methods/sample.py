"""Draws baskets, with replacement: for Toivonen's method, and for an estimate with proven bounds."""

from __future__ import annotations

import random
from dataclasses import dataclass, replace
from decimal import Decimal

from fimsql import bounds
from fimsql.db.query import WorkTable
from fimsql.errors import OptionError
from fimsql.options import Sample
from fimsql.thresholds import Support, fraction
from fimsql.transactions import Groups, Transactions

# Past this many baskets a basket's size is its number of rows: as sure a bound, without the cost of a DISTINCT.
_EXACT_SIZES = 1_000_000


@dataclass(frozen=True)
class Estimate:
    """With probability 1 - delta every support is within epsilon of the population's, and none is missed."""

    epsilon: float
    delta: float
    population: int


def baskets_of(transactions: Transactions, exact_sizes: bool = False) -> WorkTable:
    """basket, grp, size."""
    return transactions.ws.make("sample/baskets", rows=transactions.rows, exact=exact_sizes)


def draw(transactions: Transactions, baskets: WorkTable, size: int, seed: int) -> WorkTable:
    """draw, basket, grp: `size` independent, uniform draws, which depend on the user's keys and the seed alone."""
    return transactions.ws.make(
        "sample/draws",
        baskets=baskets,
        keys=transactions.keys,
        order=transactions.key_columns,
        size=size,
        start=random.Random(seed).getrandbits(61),
    )


def estimate(
    transactions: Transactions, method: Sample, support: Support, max_length: int | None
) -> tuple[Transactions, Estimate | None]:
    """The sample to mine in place of the transactions; or they themselves, where it would be no smaller."""
    ws, population = transactions.ws, transactions.groups.baskets
    threshold = max(support.fraction or 0, support.count / max(population, 1))
    epsilon = threshold / 2 if method.epsilon is None else fraction(method.epsilon, "epsilon")
    if epsilon >= threshold:
        raise OptionError(f"`epsilon={epsilon:g}` must be below the support threshold, {threshold:g}.")
    delta = fraction(method.delta, "delta")

    baskets = baskets_of(transactions, population <= _EXACT_SIZES)
    sizes = {int(size): int(number) for size, number in ws.fetch("sample/sizes", baskets=baskets)}
    items = transactions.item_counts.rows
    occurring = bounds.log_itemset_bound(items, max_length, sizes) if items else 0
    size = bounds.sample_size(epsilon, delta, log_itemsets=occurring)
    if size >= population or threshold > 1:
        ws.note(f"The bound calls for a sample of {size:,} baskets, so all {population:,} were mined: this is exact.")
        return transactions, None

    draws = draw(transactions, baskets, size, method.seed)
    rows = ws.make("sample/rows", draws=draws, rows=transactions.rows, item="item", carried=transactions.carried)
    lowered = Support(float(Decimal(repr(threshold)) - Decimal(repr(epsilon))))
    groups = ws.make("transactions/groups", numbers=draws, segments=0, support=lowered)
    return replace(transactions, rows=rows, groups=Groups.of(ws, groups)), Estimate(epsilon, delta, population)
