"""`fimsql.sequences` and `fimsql.next`."""

from __future__ import annotations

from typing import Unpack

from fimsql.analysis import next_items
from fimsql.analysis.sequences import COLUMNS, sequences_of
from fimsql.api.asking import Asking
from fimsql.api.keywords import takes_keywords
from fimsql.api.options import Containing, FirstRows, Lengths, Limit, Sides, Thresholds
from fimsql.api.source import SourceOptions
from fimsql.output.table import Table
from fimsql.spec.arguments import Fraction
from fimsql.spec.budget import DETAILING
from fimsql.spec.methods import Search
from fimsql.spec.selection import RuleOptions, Selection
from fimsql.spec.thresholds import Support
from fimsql.spec.times import TimeLimits

#: A customer's rows at one time are an event, so whatever makes or sizes baskets has no use here.
_UNUSED = ("basket", "max_basket_size", "session_gap", "taxonomy", "value", "within")


class _SequencesOptions(SourceOptions, Thresholds, Lengths, Containing, FirstRows, Limit, total=False):
    max_gap: object
    min_gap: object
    max_span: object


class _NextOptions(_SequencesOptions, Sides, total=False):
    min_lift: float | None
    significant: Fraction | None
    repeats: bool


@takes_keywords
def sequences(source: object, **options: Unpack[_SequencesOptions]) -> Table:
    """The sequences of itemsets that many customers buy, one after another.

    The source needs a `customer`, a `time` and an `item`, unless it is a file of SPMF's or arulesSequences'.

    Args:
        max_gap: The most time between neighbouring itemsets: "30d", "12h", "30m", "45s", a timedelta, or a number for
            a numeric time.
        min_gap: The least.
        max_span: The most time from the first itemset to the last.
        min_support: The share of customers that makes a sequence frequent. With neither this nor `min_count`: 1%, and
            at least 2 customers (10 with `by`).
        min_length: The fewest items in all.
        max_length: The most.
        max_itemsets: Refuse to find more sequences.

    The other arguments are those of `mine` and `Result.rules`.
    """
    asking, limits = Asking.of(source, options, _UNUSED, histories=True), TimeLimits.of(options)
    selection, search, support = Selection.of(options).sorting(COLUMNS), Search.of(options), Support.given(options)
    with asking.baskets(support or Support.usual(segmented=bool(asking.spec.by))) as data:
        return sequences_of(data, limits, selection, search, free=not support)


@takes_keywords
def next(source: object, *, min_confidence: Fraction = 0, **options: Unpack[_NextOptions]) -> Table:
    """What customers buy after a sequence, and how soon.

    Links across ranges come first, and among them those with the most customers beyond the number expected.

    Args:
        min_support: With neither this nor `min_count`, it is as for `fimsql.sequences`, and rises as far as is needed
            to keep 10,000 sequences of each length.
        significant: Only rules whose count and order are both significant at this level, corrected for their number.
        repeats: Also the rules whose consequent is in their antecedent.
        antecedent: Only rules with all of these items in the sequence on the left.
        consequent: Only rules that end in one of these items.

    The other arguments are those of `fimsql.sequences` and `Result.rules`.
    """
    asking, support = Asking.of(source, options, _UNUSED, histories=True), Support.given(options)
    rule_options = RuleOptions.of({**options, "min_confidence": min_confidence, "within": None})
    selection = Selection.of(options).sorting([*next_items.COLUMNS, *["p_value"] * bool(rule_options.significant)])
    asked = next_items.Asked(TimeLimits.of(options), selection, rule_options, bool(options.get("repeats")))
    search = Search.of(options, budget=None if support else DETAILING)
    with asking.baskets(support or Support.usual(segmented=bool(asking.spec.by))) as data:
        return next_items.next_items(data, asked, search)
