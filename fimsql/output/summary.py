"""Writes the summary of a result, which says what was mined and how deeply, and the notes that advise on it."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from itertools import groupby
from operator import itemgetter

from fimsql.baskets.dataset import Dataset
from fimsql.db.query import Query
from fimsql.mining.budget import Depth
from fimsql.mining.methods.sample import Estimate
from fimsql.mining.search import Frequent
from fimsql.spec.thresholds import Support
from fimsql.spec.wording import counted, listed, percent

_MANY_SEGMENTS, _MANY_RULES = 5, 1_000
#: For each option that guards a test: the names that its column often has, and what it guards against.
_GUARDS = {
    "time": (re.compile(r"(?i)(^|[\W_])(date|datetime|day|time|timestamp|ts)$|[\W_]at$"), "launches and seasons"),
    "customer": (
        re.compile(
            r"(?i)^(customer|cust|client|household|member|shopper|buyer|user|visitor|account|card)"
            r"[\W_]?(id|key|no|number|code)?$"
        ),
        "one customer's habit",
    ),
}


def describe(data: Dataset, depth: str, population: int | None = None) -> str:
    """The baskets, how deep they were mined, and what was left out."""
    source, groups = data.source, data.transactions.groups
    baskets = counted(population or groups.baskets, data.spec.unit)
    if source.baskets_before_where is not None:
        baskets += f" (of {source.baskets_before_where:,} before the filter)"
    if source.segments:
        baskets += f" in {counted(groups.table.rows, 'segment')}"
    lines = [f"{baskets}. {depth}".rstrip()]
    if source.rows_without_basket:
        key = "customer" if data.spec.key_option == "customer" else f"{data.spec.key_option} id"
        lines.append(f"Left out: {counted(source.rows_without_basket, 'row')} with no {key}.")
    if source.rows_without_time:
        lines.append(f"Left out: {counted(source.rows_without_time, 'row')} with no time.")
    if data.transactions.too_large:
        lines.append(f"Left out: {counted(data.transactions.too_large, 'basket')} with too many items.")
    customers, their_baskets = data.transactions.heavy_customers
    if customers:
        lines.append(
            f"Left out: {counted(customers, 'customer')} with far more baskets than the rest, {their_baskets:,} in all."
        )
    return "\n".join(lines)


def unguarded(data: Dataset) -> str:
    """Suggest `time=` and `customer=`, if they were not given and the source has columns with likely names."""
    advice = []
    for role, (looks_like, danger) in _GUARDS.items():
        columns = [
            title for title in data.source.titles if looks_like.search(re.sub(r"(?<=[a-z])(?=[A-Z])", "_", title))
        ]
        if columns and not getattr(data.spec, role):
            advice.append(f"Adding `{role}={columns[0]}` would guard against {danger}.")
    return " ".join(advice)


def at_least(min_counts: Collection[int], unit: str = "basket") -> str:
    """The groups' thresholds, in words."""
    lowest, highest = min(min_counts, default=1), max(min_counts, default=1)
    most = counted(highest, unit)
    return f"in at least {most}" if lowest == highest else f"in at least {lowest:,} to {most}, by segment"


def searched(frequent: Frequent) -> str:
    """A sentence that gives the threshold which the search used for each length of itemset."""
    groups, depth = frequent.coded.transactions.groups, frequent.run.depth
    own = [at_least([groups.lowest_min_count, groups.highest_min_count])]
    thresholds = [at_least(level.values()) for level in depth.min_counts] if depth else own
    names = {2: "pairs", 3: "triples"}
    parts = [
        f"{listed([names.get(length, f'sets of {length}') for length, _ in same])} {threshold}"
        for threshold, same in groupby(enumerate(thresholds[1:] or thresholds, 2), itemgetter(1))
    ]
    return f"Searched: {', and '.join(parts)}."


def raised(depth: Depth | None) -> str:
    """A clause to end the sentence about the threshold, if a budget raised it. Otherwise the empty string."""
    if not (depth and depth.stopped_short):
        return ""
    return f", and as a budget needs, up to {max(depth.min_counts[-1].values()):,} for the longest"


def summarize(data: Dataset, frequent: Frequent, support: Support, estimate: Estimate | None = None) -> str:
    groups, run = frequent.coded.transactions.groups, frequent.run
    threshold = at_least([groups.lowest_min_count, groups.highest_min_count])
    if frequent.top:
        threshold += ", a threshold found for the top itemsets"
    elif frequent.too_many and support.fraction:
        threshold += f", since {percent(support.fraction)} would give over {counted(frequent.too_many, 'itemset')}"
    elif estimate:
        threshold += " of the sample"
    elif support.fraction is not None:
        floor = f", and no fewer than {support.count:,}" if 1 < support.count == groups.lowest_min_count else ""
        threshold += f" ({percent(support.fraction)}{floor})"
    lines = [describe(data, f"Frequent: {threshold}{raised(run.depth)}.", estimate.population if estimate else None)]
    if estimate:
        lines.append(
            f"This is an estimate from a sample of {groups.baskets:,} baskets, and the counts are the sample's. With "
            f"probability {percent(1 - estimate.delta)}, every support is within {estimate.epsilon:g} "
            "and none is missed."
        )
    if run.details:
        figures = (f"{name.replace('_', ' ')} {round(figure, 6):,}" for name, figure in run.details.items())
        lines.append(f"{run.method}: {', '.join(figures)}.")
    return "\n".join(lines)


def note_no_rules(frequent: Frequent, named: bool) -> None:
    """Say which setting to ease when there is no rule. `named` is true if the user asked for certain items."""
    passes = frequent.run.passes
    if not (passes and passes[0].frequent):
        return  # nothing is frequent, which has a note of its own
    remedy = "`min_confidence=` or the filters"
    if not any(step.frequent for step in passes if step.length - step.lengths < 2 <= step.length):
        cause = "nothing is frequent with the items named" if named else "no two items are frequent together"
        remedy = f"`min_support=`: {cause}"
    elif named:
        remedy = "`min_support=`, `min_confidence=` or the filters: the items named may be too rare"
    frequent.ws.note(f"No rule passed. Ease {remedy}.")


def note_busiest_segment(data: Dataset, rules: Query) -> None:
    """Note a segment that has more than half of many rules, which one regular customer can cause."""
    groups, segments = data.transactions.groups.table, len(data.source.segments)
    if groups.rows < _MANY_SEGMENTS:
        return
    for most, every, having, *name in data.ws.fetch(
        "output/summary:busiest", rules=rules, groups=groups, segments=segments
    ):
        if every >= _MANY_RULES and 2 * most > every:
            data.ws.note(
                f"{counted(int(having), 'segment')} gave {int(every):,} rules, and {'/'.join(map(str, name))} alone "
                f"gave {most:,}. One regular's habits can do that: see `customer=` and `min_customers=`, or set "
                "`max_length=`."
            )


def note_anonymous(data: Dataset, rows: Query, sides: Sequence[str]) -> None:
    """Note the rows with the most baskets that have no customer. `sides` are the columns that hold a row's items."""
    ws = data.ws
    most = ws.fetch("output/summary:anonymous", rows=rows, sides=sides)
    examples = "; ".join(
        f"{lacking:,} of the {count:,} with {' and '.join(repr(item) for side in items for item in side)}"
        for lacking, count, *items in most
    )
    if most:
        ws.note(f"Some baskets have no customer, and `customers` does not count them: {examples}.")
