"""Each test statistic of baskets, in plain Python and straight from its definition in docs/definitions.md."""

import math
from collections import Counter, defaultdict
from itertools import combinations, pairwise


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


def change_tests(sides, antecedent, consequent, within=(None, None), customers=None, times=None):
    """A pair's gap against each of the four bases, and each gap's one-sided chance.

    Every argument but the two items is given for each side.
    """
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
    return gaps, chances


def differing_p_value(sides, antecedent, consequent):
    """Of a pair's not differing in any way: three bases, each in two directions."""
    _, chances = change_tests(sides, antecedent, consequent)
    return 6 * min(chances[:3])


def change_p_value(*arguments, **options):
    """Of a pair's link being the same on both sides. The arguments are those of `change_tests`."""
    gaps, chances = change_tests(*arguments, **options)
    return min(1, 2 * max(chances)) if min(gaps) * max(gaps) > 0 else 1


def heavy_customers(customers):
    """Those with far more baskets than the rest. `customers` has each basket's."""
    counts = Counter(customers)
    usual = sorted(counts.values(), reverse=True)[max(2, min(5, len(counts) // 4), math.ceil(len(counts) / 20)) - 1]
    return {customer for customer, n in counts.items() if n > max(10 * usual, len(customers) / 100, 50)}


def correlation(histories):
    """How much more two baskets share for being one customer's: 0 at chance, and 1 if they share everything."""
    baskets = [set(basket) for history in histories for basket in history]
    shared = [len(set(one) & set(other)) for history in histories for one, other in combinations(history, 2)]
    counts = Counter(item for basket in baskets for item in basket)
    by_chance = sum((n / len(baskets)) ** 2 for n in counts.values())
    return (sum(shared) / len(shared) - by_chance) / (counts.total() / len(baskets) - by_chance)


def habit_score(history, item, histories):
    """The item's share of the customer's last 20 baskets, with a pseudo-count that grows as habits weaken."""
    pseudo_count = round(5 * max(1, 0.03 / max(correlation(histories), 1e-6)))
    return sum(item in basket for basket in history[-20:]) / (len(history[-20:]) + pseudo_count)


def rule_score(count, antecedent_count):
    """Where a rule competes with habits."""
    return count / (antecedent_count + 20)
