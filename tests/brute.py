"""A miner too simple to be wrong: it lists every subset of every basket."""

import math
from collections import Counter
from itertools import combinations


def counts(baskets, max_length=None):
    found = Counter()
    for basket, copies in Counter(tuple(sorted({i for i in b if i is not None})) for b in baskets).items():
        for length in range(1, min(len(basket), max_length or len(basket)) + 1):
            for itemset in combinations(basket, length):
                found[itemset] += copies
    return found


def frequent(baskets, min_support=None, min_count=None, max_length=None):
    """{sorted tuple: count}"""
    return {
        itemset: n
        for itemset, n in counts(baskets, max_length).items()
        if n >= (min_count or 1) and n / len(baskets) >= (min_support or 0)
    }


def covered(found, same_count):
    return {
        subset
        for itemset, n in found.items()
        for subset in combinations(itemset, len(itemset) - 1)
        if subset in found and (found[subset] == n or not same_count)
    }


def itemset_rows(found, total):
    """The itemsets table, in order."""
    rows = [(list(itemset), len(itemset), n, n / total) for itemset, n in found.items()]
    return sorted(rows, key=lambda row: (-row[2], row[1], row[0]))


def rule_rows(found, total, min_confidence=0.1, max_consequent_length=1, min_lift=None):
    """The rules table, in order."""
    rows = []
    for itemset, n in found.items():
        most = len(itemset) if max_consequent_length == "all" else max_consequent_length
        for size in range(1, min(most, len(itemset) - 1) + 1):
            for consequent in combinations(itemset, size):
                antecedent = tuple(item for item in itemset if item not in consequent)
                a, c = found[antecedent], found[consequent]
                lift, leverage = n * total / (a * c), (n * total - a * c) / (total * total)
                conviction = a * (total - c) / (total * (a - n)) if a > n else math.inf
                if n / a >= min_confidence and lift >= (min_lift or 0):
                    measures = (n / total, n / a, lift, leverage, conviction)
                    rows.append((list(antecedent), list(consequent), n, a, c, *measures))
    return sorted(rows, key=lambda row: (-row[8], -row[6], row[0], row[1]))


def redundant(rule, found):
    antecedent, consequent, confidence = rule[0], rule[1], rule[6]
    return any(
        found[tuple(sorted([*smaller, *consequent]))] / found[smaller] >= confidence
        for size in range(1, len(antecedent))
        for smaller in combinations(antecedent, size)
    )


def random_baskets(rng):
    """Seeded baskets of integers, in shapes that reach every plan: few or many items, sparse or dense, with repeats,
    empty baskets, patterns, items that follow another, and items in every basket."""
    items = rng.choice([4, 9, 30, 70, 200])
    weights = [1 / (rank + 1) ** rng.choice([0, 0.7]) for rank in range(items)]
    patterns = [rng.sample(range(items), rng.randint(2, 4)) for _ in range(4)]
    everywhere = [items] if rng.random() < 0.3 else []
    baskets = []
    for _ in range(rng.choice([1, 12, 63, 64, 150, 700])):
        basket = rng.choices(range(items), weights, k=rng.randint(0, 5)) + everywhere
        if rng.random() < 0.5:
            basket += rng.choice(patterns)
        baskets.append(basket + [items + 1] * (1 in basket))
    return baskets


def uneven_baskets(rng, number, items=300, links=()):
    """Made up: sizes from 1 to about 100, and no link but those given as (items, baskets)."""
    weights = [1 / (rank + 5) for rank in range(items)]
    sizes = (min(100, math.ceil(rng.lognormvariate(1.2, 1.1))) for _ in range(number))
    baskets = [sorted(set(rng.choices(range(items), weights, k=size))) for size in sizes]
    for link, times in links:
        for basket in rng.sample(baskets, times):
            basket += [item for item in link if item not in basket]
    return baskets
