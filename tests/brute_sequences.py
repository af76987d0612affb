"""A miner of sequences too simple to be wrong. A history is a list of (time, set of items), in order of time."""

import math
from statistics import median


def ends(history, sequence, max_gap=math.inf, min_gap=0, max_span=math.inf):
    """The times at which each way of holding the sequence starts and ends."""
    found = {(time, time) for time, items in history if items >= set(sequence[0])}
    for itemset in sequence[1:]:
        times = [time for time, items in history if items >= set(itemset)]
        found = {
            (start, time)
            for start, end in found
            for time in times
            if time > end and min_gap <= time - end <= max_gap and time - start <= max_span
        }
        # With no limit on the span, the start no longer matters.
        found = found if max_span < math.inf else {(0, end) for _, end in found}
    return found


def frequent(histories, min_count, max_length=math.inf, **limits):
    """{sequence as tuples: count}. Only a sequence's prefix is relied on to be frequent."""
    items = sorted({item for history in histories for _, event in history for item in event})
    found, waiting = {}, [(((item,),), histories) for item in items]
    while waiting:
        sequence, among = waiting.pop()
        holding = [history for history in among if ends(history, sequence, **limits)]
        if len(holding) >= min_count:
            found[sequence] = len(holding)
            if sum(map(len, sequence)) < max_length:
                waiting += [((*sequence, (item,)), holding) for item in items]
                waiting += [
                    ((*sequence[:-1], (*sequence[-1], item)), holding) for item in items if item > sequence[-1][-1]
                ]
    return found


def rows(found, customers):
    """The sequences table, in order."""
    table = [(list(map(list, sequence)), sum(map(len, sequence)), n, n / customers) for sequence, n in found.items()]
    return sorted(table, key=lambda row: (-row[2], row[1], row[0]))


def following(history, antecedent, max_gap=math.inf, min_gap=0, max_span=math.inf):
    """Each end of the antecedent, with each event that may follow it, in order."""
    return sorted(
        (end, time, items)
        for start, end in ends(history, antecedent, max_gap, min_gap, max_span)
        for time, items in history
        if time > end and min_gap <= time - end <= max_gap and time - start <= max_span
    )


def median_wait(histories, antecedent, item, **limits):
    waits = (
        [time - end for end, time, items in following(each, antecedent, **limits) if item in items]
        for each in histories
    )
    return median(each[0] for each in waits if each)


def expected(histories, antecedent, item, **limits):
    from scipy.optimize import brentq

    events = [items for history in histories for _, items in history]
    holding = sum(item in items for items in events)
    hazard = brentq(lambda rate: sum(1 - math.exp(-rate * len(items)) for items in events) - holding, 0, 50)
    later = ({time: len(items) for _, time, items in following(each, antecedent, **limits)} for each in histories)
    return sum(1 - math.exp(-hazard * sum(sizes.values())) for sizes in later)


def random_rows(rng, long):
    """Seeded rows of customer, time and item: with itemsets, equal times, repeats, and perhaps long histories."""
    items, most = rng.choice([3, 5, 7]), rng.choice([1, 3])
    lengths = [rng.randint(1, 7) for _ in range(rng.choice([6, 25]))] + [63, 64, 130, 260][: 4 * long]
    return [
        (customer, time, rng.randrange(items) if length < 60 or rng.random() < 0.2 else items + rng.randrange(2))
        for customer, length in enumerate(lengths)
        for time in rng.sample(range(3 * length), length) + [0] * rng.randint(0, 1)
        for _ in range(rng.randint(1, most))
    ]


def histories_of(rows):
    events = {}
    for customer, time, item in rows:
        events.setdefault(customer, {}).setdefault(time, set()).update({item} - {None})
    return [sorted(history.items()) for history in events.values()]


def random_limits(rng, mix):
    """`mix` has a bit for each limit."""
    limits = {"max_gap": rng.choice([3, 6, 150]), "min_gap": rng.choice([2, 3]), "max_span": rng.choice([4, 9, 20])}
    return {name: limit for bit, (name, limit) in enumerate(limits.items()) if mix >> bit & 1}
