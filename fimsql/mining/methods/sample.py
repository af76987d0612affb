"""A sample of the baskets, for an estimate with proven bounds."""

from __future__ import annotations

import random
from dataclasses import dataclass, replace
from decimal import Decimal
from math import sqrt

from fimsql import bounds
from fimsql.baskets.sizes import Sizes
from fimsql.baskets.transactions import Groups, Transactions
from fimsql.mining import tuning
from fimsql.spec.arguments import fraction
from fimsql.spec.errors import OptionError
from fimsql.spec.methods import Sample
from fimsql.spec.thresholds import Support

#: The first draw aims this many standard deviations above the size needed, so that it almost never falls short.
_SPARE = 4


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


def estimate(
    transactions: Transactions, method: Sample, support: Support, max_length: int | None
) -> tuple[Transactions, Estimate | None]:
    """A sample and what it promises. If it would be no smaller than the data, the data itself and None."""
    ws, population = transactions.ws, transactions.groups.baskets
    threshold = max(support.fraction or 0, support.count / max(population, 1))
    if threshold > 1:  # nothing is frequent
        return transactions, None
    epsilon = threshold / 2 if method.epsilon is None else fraction(method.epsilon, "epsilon")
    if epsilon >= threshold:
        raise OptionError(f"`epsilon={epsilon:g}` must be below the support threshold, {threshold:g}.")
    delta = fraction(method.delta, "delta")

    size = bounds.sample_size(epsilon, delta, log_itemsets=_log_itemsets(transactions, max_length))
    lowered = Support(float(Decimal(repr(threshold)) - Decimal(repr(epsilon))))
    start = random.Random(method.seed).getrandbits(61)
    drawing = {"rows": transactions.rows, "keys": transactions.keys, "columns": transactions.key_columns}
    # Each basket has a random number, its lot, and those with the lowest lots are a uniform sample. A filter finds a
    # few more than are needed, with no sort and no join, and the spare ones are then dropped.
    aim = size + _SPARE * sqrt(size)
    while size < population:
        drawn = ws.make("mining/methods/sample:drawn", start=start, share=min(1, aim / population), **drawing)
        if (lots := ws.make("mining/methods/sample:lots", rows=drawn)).rows > size:
            lot = int(ws.row("mining/methods/sample:spare", lots=lots, spare=lots.rows - size)[0])
            rows, baskets = (ws.query("mining/methods/sample:below", rows=each, lot=lot) for each in (drawn, lots))
            groups = ws.make("baskets/transactions:groups", numbers=baskets, segments=0, support=lowered)
            sample = replace(transactions, rows=rows, groups=Groups.of(ws, groups))
            return sample, Estimate(epsilon, delta, population)
        aim *= 2
    ws.note(f"The bound calls for a sample of {size:,} baskets, so all {population:,} were mined: this is exact.")
    return transactions, None


def _log_itemsets(transactions: Transactions, max_length: int | None) -> float:
    """The logarithm of an upper bound on the number of itemsets that occur.

    On large data the bound is looser but cheaper: it counts rows in place of distinct items where it can.
    """
    ws, groups = transactions.ws, transactions.groups
    if small := groups.baskets <= tuning.EXACT_SIZES:
        sizes = Sizes.of(transactions).baskets
    else:
        known = None if transactions.ancestors else groups.row_counts
        counted = known or ws.query("baskets/probes:row_counts", rows=transactions.rows)
        sizes = Sizes.of_histogram(ws, counted).baskets
    items = transactions.item_counts.rows if small or max_length else sum(size * n for size, n in sizes.items())
    return bounds.log_itemset_bound(items, max_length, sizes) if items else 0
