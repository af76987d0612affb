"""Made-up rows for `explain`, and its statistics in plain Python."""

import random
from itertools import combinations, product
from math import e, exp, log, log1p, prod

KINDS = {
    "region": "VARCHAR",
    "device": "VARCHAR",
    "plan": "VARCHAR",
    "age": "INTEGER",
    "late": "BOOLEAN",
    "y": "DOUBLE",
}
REGIONS, DEVICES = ["north", "south", "east", "west", "centre"], ["phone", "tablet", "desk"]


def made_up(seed, target, size=4000):
    """`target(row, rng)` gives a row's y. It may change the row first, and drops it by giving `...`."""
    rng, rows = random.Random(seed), []
    for _ in range(size):
        row = {"region": rng.choice(REGIONS), "device": rng.choice(DEVICES), "plan": rng.choice(["free", "paid", None])}
        row |= {"age": rng.randrange(20), "late": rng.random() < 0.5}
        y = target(row, rng)
        if y is not ...:
            rows.append(row | {"y": None if y is None else float(y)})
    return rows


def likelihood(*groups):
    """The log likelihood ratio of groups of (successes, trials) having a rate each, against their sharing one."""

    def best(y, n):
        return sum(k * log(k / n) for k in (y, n - y) if k)

    return sum(best(*group) for group in groups) - best(*map(sum, zip(*groups, strict=True)))


def holds(row, slice):
    return all(f"{column}={'(blank)' if row[column] is None else row[column]}" in slice for column in columns_of(slice))


def columns_of(slice):
    return [condition.partition("=")[0] for condition in slice]


def choices(rows, columns, slice):
    return prod(len(columns) * len({row[column] for row in rows}) for column in columns_of(slice))


def rate_score(rows, slice):
    """Negative if the slice's rate is below that of the rest."""
    inside, rest = ([row["y"] for row in rows if holds(row, slice) == wanted] for wanted in (True, False))
    score = likelihood((sum(inside), len(inside)), (sum(rest), len(rest)))
    return score if sum(inside) * len(rest) > sum(rest) * len(inside) else -score


def best_slice(rows, columns):
    """Of every slice of these columns of words, the one above the rest whose score most exceeds its cost."""
    values = [{f"{column}={'(blank)' if row[column] is None else row[column]}" for row in rows} for column in columns]
    slices = [sorted(each) for size in (1, 2, 3) for some in combinations(values, size) for each in product(*some)]
    return max(slices, key=lambda each: rate_score(rows, each) - log(choices(rows, columns, each) * 20 ** len(each)))


def p_value(rows, columns, slice, evidence):
    """For one direction."""
    return (e - 1) * choices(rows, columns, slice) * exp(-evidence)


def mean_evidence(rows, slice):
    """Bennett's bound for a slice above the rest, where no two targets are equal."""
    ordered, beyond = sorted(row["y"] for row in rows), -(-(len(rows) - 1) // 100)
    low, high = ordered[beyond], ordered[-beyond - 1]
    clipped = [(min(high, max(low, row["y"])), holds(row, slice)) for row in rows]
    inside, rest = ([y for y, held in clipped if held == wanted] for wanted in (True, False))

    def mean(values):
        return sum(values) / len(values)

    def variance(values):
        centre = mean(values)
        return mean([(value - centre) ** 2 for value in values])

    overall = variance(inside + rest)
    spread = sum(max(overall, variance(group)) / len(group) for group in (inside, rest))
    step = max(high - mean(inside + rest), mean(inside + rest) - low) / min(len(inside), len(rest))
    u = (mean(inside) - mean(rest)) * step / spread
    return spread / step**2 * ((1 + u) * log1p(u) - u)


def baskets(seed, size=1500):
    """Rows of basket, item and returned. Large baskets hold the bag and are returned more; so are a with b."""
    rng, rows = random.Random(seed), []
    for basket in range(size):
        items = rng.sample("abcdefghij", rng.choice([1, 2, 3, 6]))
        items += ["bag"] * (len(items) == 6)
        returned = rng.random() < (0.9 if {"a", "b"} <= set(items) else 0.25 if "bag" in items else 0.02)
        rows += [(basket, item, returned) for item in items]
    return rows
