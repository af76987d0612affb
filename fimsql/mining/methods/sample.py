"""Draws baskets, with replacement: for Toivonen's method, and for an estimate with proven bounds."""

from __future__ import annotations

import random
from dataclasses import dataclass, replace
from decimal import Decimal

from fimsql import bounds
from fimsql.baskets.transactions import Groups, Transactions
from fimsql.db.query import WorkTable
from fimsql.mining import tuning
from fimsql.spec.arguments import fraction
from fimsql.spec.errors import OptionError
from fimsql.spec.methods import Sample
from fimsql.spec.thresholds import Support


@dataclass(frozen=True)
class Estimate:
    """What a sample promises.

    Attributes:
        epsilon: Every support is within this of the population's, and no frequent itemset is missed.
        delta: The chance that this fails.
        population: The number of baskets that the sample was drawn from.
    """

    epsilon: float
    delta: float
    population: int


def baskets_of(transactions: Transactions, exact_sizes: bool = False) -> WorkTable:
    """basket, group_id, size."""
    return transactions.ws.make("mining/methods/sample:baskets", rows=transactions.rows, exact=exact_sizes)


def draw(transactions: Transactions, baskets: WorkTable, size: int, seed: int) -> WorkTable:
    """draw, basket, group_id: `size` independent, uniform draws, which depend on the user's keys and the seed alone."""
    return transactions.ws.make(
        "mining/methods/sample:draws",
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

    baskets = baskets_of(transactions, population <= tuning.EXACT_SIZES)
    sizes = {int(size): int(number) for size, number in ws.fetch("mining/methods/sample:sizes", baskets=baskets)}
    items = transactions.item_counts.rows
    occurring = bounds.log_itemset_bound(items, max_length, sizes) if items else 0
    size = bounds.sample_size(epsilon, delta, log_itemsets=occurring)
    if size >= population or threshold > 1:
        ws.note(f"The bound calls for a sample of {size:,} baskets, so all {population:,} were mined: this is exact.")
        return transactions, None

    draws = draw(transactions, baskets, size, method.seed)
    rows = ws.make(
        "mining/methods/sample:rows", draws=draws, rows=transactions.rows, item="item", carried=transactions.carried
    )
    lowered = Support(float(Decimal(repr(threshold)) - Decimal(repr(epsilon))))
    groups = ws.make("baskets/transactions:groups", numbers=draws, segments=0, support=lowered)
    return replace(transactions, rows=rows, groups=Groups.of(ws, groups)), Estimate(epsilon, delta, population)
