"""The questions that follow findings, as far as the report's options allow them to be asked."""

from __future__ import annotations

import contextlib
from dataclasses import replace

from fimsql.analysis import compare
from fimsql.analysis.recommend.request import commonest_companions
from fimsql.analysis.substitutes import substitutes_of
from fimsql.baskets.dataset import Dataset, read
from fimsql.output.table import Outcome
from fimsql.spec.errors import SourceError
from fimsql.spec.methods import Search
from fimsql.spec.selection import Selection
from fimsql.spec.thresholds import Support


def further_answers(data: Dataset, support: Support, between: str | None) -> dict[str, Outcome]:
    """By the name of their command. They are about all segments together."""
    spec, answers = replace(data.spec, by=(), between=between), {}
    whole = read(data.ws, spec, support) if between or data.spec.by else data
    if between:
        answers["compare"] = compare.changes(whole, Selection(), Search(max_length=2, budget=compare.BUDGET))
    if not data.source.attributes:
        if spec.customer:
            with contextlib.suppress(SourceError):  # no basket has a customer
                answers["substitutes"] = substitutes_of(whole, Selection(), own_threshold=False)
        answers["recommend"] = commonest_companions(whole)
    return answers
