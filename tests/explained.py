"""Made-up rows for `explain`, and its statistics in plain Python."""

import random
from collections import Counter
from itertools import combinations, product
from math import e, exp, log, log1p, pi, prod, sqrt
from statistics import fmean as mean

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

    def variance(values):
        centre = mean(values)
        return mean([(value - centre) ** 2 for value in values])

    overall = variance(inside + rest)
    spread = sum(max(overall, variance(group)) / len(group) for group in (inside, rest))
    step = max(high - mean(inside + rest), mean(inside + rest) - low) / min(len(inside), len(rest))
    u = (mean(inside) - mean(rest)) * step / spread
    return spread / step**2 * ((1 + u) * log1p(u) - u)


def sums(rows, slice, inside, late, name="y"):
    """The values of one side, inside the slice or outside it."""
    return [row[name] for row in rows if holds(row, slice) == inside and row["late"] == late]


def moved_rate_evidence(rows, slice, columns=("region", "device")):
    """The slice's rate on side b, against its own past raised by as much as the rest may have moved."""
    (now, past), (rest_now, rest_past) = ([sums(rows, slice, inside, late) for late in (1, 0)] for inside in (1, 0))
    scaled = len(rest_now) / len(rest_past)
    own, rest = min(len(now), len(past)), min(len(rest_now), len(rest_past))
    cost = log(choices(rows, columns, slice) * 20 ** len(slice))
    errors = max(2, sqrt(2 * cost) * (sqrt(1 + rest / own) - sqrt(rest / own)))
    most = sum(rest_now) + errors * sqrt((sum(rest_now) + sum(rest_past)) * scaled)
    factor = max(1, min(10, (most + 1) / (sum(rest_past) * scaled + 1)))
    rise = max(0, most / len(rest_now) - mean(rest_past))
    due = max(factor * sum(past), sum(past) + rise * len(past))
    worth = min(1, due / (factor**2 * sum(past)))
    return likelihood((sum(now), len(now)), (due * worth, len(past) * worth))


def fallen_total_evidence(rows, slice):
    """For a slice that fell while the rest rose, with no row clipped: as if rows were dealt to the sides at random."""
    now, past = (sums(rows, slice, True, late) for late in (1, 0))
    return (sum(past) - sum(now)) ** 2 / (2 * sum(y * y for y in now + past))


def poisson(*groups):
    """As `likelihood`, for groups of (count, exposure)."""
    rate = sum(y for y, _ in groups) / sum(w for _, w in groups)
    return sum(y * log(y / (w * rate)) for y, w in groups)


def ratio_evidence(rows, slice):
    """The Poisson score over the dispersion, for a slice above the rest. A row's variance is a E + b E²."""
    groups = [[(row["y"], row["viewers"]) for row in rows if holds(row, slice) == inside] for inside in (1, 0)]
    totals = [tuple(map(sum, zip(*group, strict=True))) for group in groups]
    a = b = 0
    for group, (y, w) in zip(groups, totals, strict=True):
        due = [(seen, size * y / w) for seen, size in group]
        a = max(a, sum((seen - e) ** 2 / e for seen, e in due) / (len(due) - 1))
        b = max(b, sum((seen - e) ** 2 for seen, e in due) / sum(e * e for _, e in due) * len(due) / (len(due) - 1))
    (y1, w1), (y0, w0) = totals
    level, usual = sqrt((y1 + y0) / (w1 + w0) * y1 / w1), (y1 + y0) / len(rows)
    noise = [a + b * max(0, level * sum(w * w for _, w in g) / sum(w for _, w in g) - usual) for g in groups]
    freedom = len(rows) - 2
    return freedom / 2 * log1p(2 * poisson(*totals) * (w1 + w0) / (noise[0] * w0 + noise[1] * w1) / freedom)


def paired_evidence(rows, slice):
    """For a total that fell while the rest rose, in a table with one row for each cell and side, side a first."""
    cells = [(a["y"], b["y"], holds(a, slice)) for a, b in zip(rows[::2], rows[1::2], strict=True)]
    inside, rest = ([(a, b) for a, b, held in cells if held == wanted] for wanted in (True, False))
    f = sum(a for a, _ in rest) / sum(b for _, b in rest)
    plain = sum((a - f * b) ** 2 / (f * (a + b)) for a, b in rest) / (len(rest) - 1)
    relative = sum((a - f * b) ** 2 for a, b in rest) / sum(f * (a * a + b * b) for a, b in rest)
    size = sum(a + b for a, b in inside)
    larger = sum(a * a + b * b for a, b in inside) / size - mean([(a * a + b * b) / (a + b) for a, b in rest])
    t = sum(a - b for a, b in inside) / sqrt(size * (plain + relative * max(0, larger)))
    freedom = len(rest) - 1
    return (freedom - 1) / 2 * log1p(t * t / freedom) + log(t * sqrt(2 * pi))


def customers_evidence(rows, slice):
    """For a rate above the rest: its score over the rest's design effect, and at most what its customers can give."""
    inside, rest = ([row for row in rows if holds(row, slice) == wanted] for wanted in (True, False))
    rates = [mean([row["y"] for row in group]) for group in (inside, rest, rows)]
    contrast, residual = Counter(), Counter()
    for group, weight in ((inside, 1 / len(inside)), (rest, -1 / len(rest))):
        for row in group:
            contrast[row["who"]] += weight * (row["y"] - rates[2])
    for row in rest:
        residual[row["who"]] += row["y"] - rates[1]
    together = sum(sorted(part**2 for part in residual.values())[:-1])
    effect = max(1, together / sum((row["y"] - rates[1]) ** 2 for row in rest))
    return min(rate_score(rows, slice) / effect, (rates[0] - rates[1]) ** 2 / 2 / sum(x * x for x in contrast.values()))


def baskets(seed, size=1500):
    """Rows of basket, item and returned. Large baskets hold the bag and are returned more; so are a with b."""
    rng, rows = random.Random(seed), []
    for basket in range(size):
        items = rng.sample("abcdefghij", rng.choice([1, 2, 3, 6]))
        items += ["bag"] * (len(items) == 6)
        returned = rng.random() < (0.9 if {"a", "b"} <= set(items) else 0.25 if "bag" in items else 0.02)
        rows += [(basket, item, returned) for item in items]
    return rows
