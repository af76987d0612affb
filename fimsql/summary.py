"""How a result was made, in words."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from fimsql.dataset import Dataset
from fimsql.db.query import Query, WorkTable
from fimsql.errors import counted, percent
from fimsql.methods.sample import Estimate
from fimsql.thresholds import Support
from fimsql.transactions import Groups, Transactions

_MANY_SEGMENTS, _MANY_RULES = 5, 1_000


def summarize(
    data: Dataset, groups: Groups, support: Support | None, details: Mapping[str, float], estimate: Estimate | None
) -> str:
    """`support` is None where the threshold was found, not given."""
    source = data.source
    baskets = counted(estimate.population if estimate else groups.baskets, "basket")
    if source.baskets_before_where is not None:
        baskets += f" (of {source.baskets_before_where:,} before the filter)"
    if source.segments:
        baskets += f" in {counted(groups.table.rows, 'segment')}"
    need = counted(groups.most_need, "basket")
    if groups.least_need != groups.most_need:
        need = f"{groups.least_need:,} to {need}, by segment"
    if support is None:
        need += ", a threshold found for the top itemsets"
    elif estimate:
        need += " of the sample"
    elif support.fraction is not None:
        floor = f", and no fewer than {support.count:,}" if 1 < support.count == groups.least_need else ""
        need += f" ({percent(support.fraction)}{floor})"
    lines = [f"{baskets}. Frequent: in at least {need}."]
    if source.rows_without_basket:
        lines.append(f"Left out: {counted(source.rows_without_basket, 'row')} with no basket id.")
    if data.transactions.too_large:
        lines.append(f"Left out: {counted(data.transactions.too_large, 'basket')} with too many items.")
    if estimate:
        lines.append(
            f"This is an estimate from a sample of {groups.baskets:,} baskets, and the counts are the sample's. With "
            f"probability {percent(1 - estimate.delta)}, every support is within {estimate.epsilon:g} "
            "and none is missed."
        )
    if details:
        figures = (f"{name.replace('_', ' ')} {round(figure, 6):,}" for name, figure in details.items())
        lines.append(f"{'SON' if 'chunks' in details else 'Toivonen'}: {', '.join(figures)}.")
    return "\n".join(lines)


def note_busiest_segment(data: Dataset, rules: WorkTable) -> None:
    groups, segments = data.transactions.groups.table, len(data.source.segments)
    if groups.rows < _MANY_SEGMENTS or rules.rows < _MANY_RULES:
        return
    most, having, *name = data.ws.row("rules/busiest", rules=rules, groups=groups, segments=segments)
    if 2 * most > rules.rows:
        data.ws.note(
            f"{counted(int(having), 'segment')} gave {rules.rows:,} rules, and {'/'.join(map(str, name))} alone gave "
            f"{most:,}. One regular's habits can do that: see `customer=` and `min_customers=`, or set `max_length=`."
        )


def note_anonymous(data: Dataset, rows: Query, sides: Sequence[str]) -> None:
    """`sides` are the columns that hold each row's items."""
    ws = data.ws
    most = ws.fetch("results/anonymous", rows=rows, sides=sides)
    examples = "; ".join(
        f"{lacking:,} of the {count:,} with {' and '.join(repr(item) for side in items for item in side)}"
        for lacking, count, *items in most
    )
    if most:
        ws.note(f"Some baskets have no customer, and `customers` does not count them: {examples}.")


def note_nothing_frequent(transactions: Transactions, narrowed: bool) -> None:
    ws = transactions.ws
    if narrowed:
        ws.note("The items asked for are not frequent, or not together. Lower `min_support=` or `min_count=`.")
    elif highest := ws.fetch("transactions/highest", rows=transactions.rows, groups=transactions.groups.table):
        ((item, count, baskets),) = highest
        ws.note(
            f"Nothing is frequent. The highest support is {count / baskets:.4g}: {item!r} is in {count:,} of "
            f"{counted(baskets, 'basket')}. Lower `min_support=` or `min_count=`."
        )
    else:
        ws.note("There are no items to mine.")
