"""The questions that follow findings, as far as the report's options allow them to be asked."""

from __future__ import annotations

import contextlib
from dataclasses import replace

from fimsql.analysis import compare, next_items
from fimsql.analysis.recommend.request import commonest_companions
from fimsql.analysis.substitutes import substitutes_of
from fimsql.baskets.dataset import Dataset, read
from fimsql.mining.like_for_like import ALPHA
from fimsql.output.table import Outcome
from fimsql.spec.budget import TESTING
from fimsql.spec.errors import SourceError
from fimsql.spec.methods import Search
from fimsql.spec.selection import RuleOptions, Selection
from fimsql.spec.thresholds import MIN_CUSTOMERS, Support
from fimsql.spec.times import TimeLimits

_NEXT_SHOWN, _NEXT_SUPPORT = 15, 0.01


def further_answers(data: Dataset, support: Support, between: str | None, time: str | None) -> dict[str, Outcome]:
    """By the name of their command. They are about all segments together."""
    spec, answers = replace(data.spec, by=(), between=between), {}
    whole = read(data.ws, spec, support) if between or data.spec.by else data
    if between:
        answers["compare"] = compare.changes(
            whole.with_support(compare.LEAST), Selection(), Search(max_length=2, budget=TESTING)
        )
    if not data.source.attributes:
        if spec.customer:
            with contextlib.suppress(SourceError):  # no basket has a customer
                answers["substitutes"] = substitutes_of(whole, Selection(), own_threshold=False)
        answers["recommend"] = commonest_companions(whole)
    if time and spec.customer:
        of_customers = replace(spec, basket=(), session_gap=None, max_basket_size=None, within=(), taxonomy=None)
        of_customers = replace(of_customers, histories=True, time=time, value=None, across=None, between=None)
        asked = next_items.Asked(TimeLimits(), Selection(top=_NEXT_SHOWN), RuleOptions(0, significant=ALPHA), False)
        histories = read(data.ws, of_customers, Support(count=MIN_CUSTOMERS, fraction=_NEXT_SUPPORT))
        answers["next"] = next_items.next_items(histories, asked, Search(max_length=2))
    return answers
