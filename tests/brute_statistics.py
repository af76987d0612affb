"""Each test statistic of baskets, in plain Python and straight from its definition in docs/definitions.md."""

import math
from collections import Counter, defaultdict
from itertools import pairwise


def band(size):
    return size if size <= 8 else 8 + math.ceil(4 * math.log2(size / 8) - 1e-9)


def like_for_like(baskets, antecedent, consequent, within=None, given=()):
    """The count, the expected count and its variance. Only the baskets that hold all of `given` are looked at."""
    strata = defaultdict(list)
    for at, basket in enumerate(map(set, baskets)):
        if set(given) <= basket:
            key = band(len(basket) - (set(consequent) <= basket)), within and within[at]
            strata[key].append((set(antecedent) <= basket, set(consequent) <= basket))
    count = expected = variance = 0
    for members in strata.values():
        size, a, k = len(members), sum(x for x, _ in members), sum(y for _, y in members)
        count += sum(x and y for x, y in members)
        expected += a * k / size
        variance += a * k * (size - a) * (size - k) / (size * size * max(size - 1, 1))
    return count, expected, variance


def bennett(gap, variance, effect=1):
    if gap <= 0 or variance <= 0:
        return 1
    u = gap / variance
    return math.exp(-variance * ((1 + u) * math.log1p(u) - u) / effect)


def chernoff_below(count, mean, effect=1):
    return math.exp(-(mean - count - count * math.log(mean / max(count, 1))) / effect) if count < mean else 1


def by_customer(baskets, items, customers):
    """Each customer's baskets that hold the items. A basket with no customer is a customer of its own."""
    owners = (("own", at) if customer is None else customer for at, customer in enumerate(customers))
    return Counter(owner for owner, basket in zip(owners, baskets, strict=True) if set(items) <= set(basket))


def design_effect(baskets, items, customers):
    counts = by_customer(baskets, items, customers).values()
    return sum(n * n for n in counts) / sum(counts)


def link_p_value(baskets, antecedent, consequent, within=None, customers=None, given=()):
    count, expected, variance = like_for_like(baskets, antecedent, consequent, within, given)
    effect = design_effect(baskets, [*antecedent, *consequent, *given], customers) if customers else 1
    return bennett(count - expected, variance, effect)


def off_sale(baskets, times, item):
    """The positions of the baskets that fell in a run without the item that was too long to be chance."""
    sold = [time for basket, time in zip(baskets, times, strict=True) if item in basket]
    runs = (
        {at for at, time in enumerate(times) if low < time < high}
        for low, high in pairwise([-math.inf, *sorted(set(sold)), math.inf])
    )
    return {at for run in runs if len(run) * len(sold) >= 10 * len(times) <= 1000 * len(run) for at in run}


def change_p_value(sides, antecedent, consequent, within=(None, None), customers=None, times=None):
    """Of a pair's link being the same on both sides. Every argument but the two items is given for each side."""
    figures = []
    for side, baskets in enumerate(sides):
        n, expected, _ = like_for_like(baskets, [antecedent], [consequent], within[side])
        no_a, no_c = (off_sale(baskets, times[side], item) if times else set() for item in (antecedent, consequent))
        a = sum(antecedent in basket and at not in no_c for at, basket in enumerate(baskets))
        c = sum(consequent in basket and at not in no_a for at, basket in enumerate(baskets))
        total = len(baskets) - max(len(no_a), len(no_c))
        bases = [(total - a - c + expected, total), (a - expected, a), (c - expected, c), (expected, min(a, c))]
        figures.append((n, expected, bases))
    (n_a, expected_a, bases_a), (n_b, expected_b, bases_b) = figures
    extra, gaps, chances = n_a + n_b - expected_a - expected_b, [], []
    for (base_a, trials_a), (base_b, trials_b) in zip(bases_a, bases_b, strict=True):
        share = base_b / (base_a + base_b)
        # The gap is this weighted sum of the two sides' extra baskets.
        weights = (-share, 1 - share)
        gaps.append(weights[0] * (n_a - expected_a) + weights[1] * (n_b - expected_b))
        means = (expected_a + (1 - share) * max(extra, 0), expected_b + share * max(extra, 0))
        variance = sum(
            weight**2 * mean * max(1 - mean / trials, 0.05)
            for weight, mean, trials in zip(weights, means, (trials_a, trials_b), strict=True)
        )
        effect = 1
        if customers:
            owners = [
                own if own is not None else (side, at) for side in (0, 1) for at, own in enumerate(customers[side])
            ]
            parts = Counter()
            placed = [(weights[side], basket) for side in (0, 1) for basket in sides[side]]
            for owner, (weight, basket) in zip(owners, placed, strict=True):
                parts[owner] += weight * ({antecedent, consequent} <= set(basket))
            effect = max(1, sum(part**2 for part in parts.values()) / (share**2 * n_a + (1 - share) ** 2 * n_b))
        step = max(share, 1 - share)
        chances.append(bennett(abs(gaps[-1]) / step, variance / step**2, effect))
    return min(1, 2 * max(chances)) if min(gaps) * max(gaps) > 0 else 1
