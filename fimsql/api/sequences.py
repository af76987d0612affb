"""`fimsql.sequences` and `fimsql.next`."""

from __future__ import annotations

from collections.abc import Sequence

from fimsql.analysis import next_items
from fimsql.analysis.sequences import COLUMNS, sequences_of
from fimsql.baskets.dataset import opening, read
from fimsql.output.table import Outcome
from fimsql.spec.arguments import Fraction
from fimsql.spec.budget import DETAILING
from fimsql.spec.layouts import Layout
from fimsql.spec.methods import MAX_ITEMSETS, Search
from fimsql.spec.selection import RuleOptions, Selection
from fimsql.spec.source import SourceSpec
from fimsql.spec.thresholds import Support
from fimsql.spec.times import TimeLimits


def sequences(
    source: object,
    *,
    customer: str | None = None,
    time: str | None = None,
    time_format: str | None = None,
    item: str | None = None,
    max_gap: object = None,
    min_gap: object = None,
    max_span: object = None,
    min_support: Fraction | None = None,
    min_count: int | None = None,
    max_length: int | None = None,
    containing: object = None,
    sort: str | None = None,
    top: int | None = None,
    connection: object = None,
    pull: bool = False,
    layout: Layout | str | None = None,
    where: str | None = None,
    by: str | Sequence[str] | None = None,
    exclude: object = None,
    ignore_case: bool = False,
    label: str | None = None,
    labels: object = None,
    memory_limit: str | None = None,
    threads: int | None = None,
    max_itemsets: int = MAX_ITEMSETS,
) -> Outcome:
    """The sequences of itemsets that many customers buy, one after another.

    Args:
        customer: The column or expression of the customer. A file of SPMF's or arulesSequences' needs no column named.
        time: The column or expression of a date, a timestamp or a number. A customer's rows at one time are an event.
        max_gap: The most time between neighbouring itemsets: "30d", "12h", "30m", "45s", a timedelta, or a number for
            a numeric time.
        min_gap: The least.
        max_span: The most time from the first itemset to the last.
        min_support: The share of customers that makes a sequence frequent. With neither this nor `min_count`: 1%, and
            at least 2 customers (10 with `by`).
        max_length: The most items in all.
        sort: A column to order by, as for `Result.rules`.
        max_itemsets: Refuse to find more sequences.

    The other arguments are those of `mine`.
    """
    spec, limits = SourceSpec.of(locals() | {"histories": True}), TimeLimits.of(locals())
    selection, search = Selection.of(locals()).sorting(COLUMNS), Search.of(max_itemsets, max_length)
    support, free = Support.of(min_support, min_count, bool(spec.by)), min_support is None and min_count is None
    with opening(spec) as ws:
        return sequences_of(read(ws, spec, support), limits, selection, search, free)


def next(
    source: object,
    *,
    customer: str | None = None,
    time: str | None = None,
    time_format: str | None = None,
    item: str | None = None,
    max_gap: object = None,
    min_gap: object = None,
    max_span: object = None,
    min_support: Fraction | None = None,
    min_count: int | None = None,
    max_length: int | None = None,
    min_confidence: Fraction = 0,
    min_lift: float | None = None,
    significant: Fraction | None = None,
    repeats: bool = False,
    antecedent: object = None,
    consequent: object = None,
    containing: object = None,
    sort: str | None = None,
    top: int | None = None,
    connection: object = None,
    pull: bool = False,
    layout: Layout | str | None = None,
    where: str | None = None,
    by: str | Sequence[str] | None = None,
    exclude: object = None,
    ignore_case: bool = False,
    label: str | None = None,
    labels: object = None,
    memory_limit: str | None = None,
    threads: int | None = None,
    max_itemsets: int = MAX_ITEMSETS,
) -> Outcome:
    """What customers buy after a sequence, and how soon; first the rules with most customers beyond those expected.

    Args:
        min_support: With neither this nor `min_count`, it is as for `fimsql.sequences`, and rises as far as is needed
            to keep 10,000 sequences of each length.
        min_confidence: How often a rule must hold.
        min_lift: How many times likelier than usual it must make its consequent.
        significant: Only rules that are significant at this level, corrected for their number.
        repeats: Also the rules whose consequent is in their antecedent.
        antecedent: Only rules with all of these items in the sequence on the left.
        consequent: Only rules that end in one of these items.

    The other arguments are those of `fimsql.sequences`.
    """
    spec, options = SourceSpec.of(locals() | {"histories": True}), RuleOptions.of(locals())
    selection = Selection.of(locals()).sorting([*next_items.COLUMNS, *["p_value"] * bool(significant)])
    asked = next_items.Asked(TimeLimits.of(locals()), selection, options, repeats)
    search = Search.of(max_itemsets, max_length, budget=None if Support.given(min_support, min_count) else DETAILING)
    with opening(spec) as ws:
        return next_items.next_items(read(ws, spec, Support.of(min_support, min_count, bool(spec.by))), asked, search)
