"""`fimsql.score`."""

from __future__ import annotations

from collections.abc import Sequence

from fimsql.analysis.score import rescore
from fimsql.baskets.dataset import opening
from fimsql.output.table import Outcome
from fimsql.spec.layouts import Layout
from fimsql.spec.selection import Selection
from fimsql.spec.source import SourceSpec


def score(
    source: object,
    *,
    rules: object,
    connection: object = None,
    pull: bool = False,
    basket: str | Sequence[str] | None = None,
    item: str | None = None,
    layout: Layout | str | None = None,
    session_gap: object = None,
    customer: str | None = None,
    time: str | None = None,
    time_format: str | None = None,
    where: str | None = None,
    max_basket_size: int | None = None,
    by: str | Sequence[str] | None = None,
    taxonomy: object = None,
    ignore_case: bool = False,
    sort: str | None = None,
    top: int | None = None,
    memory_limit: str | None = None,
    threads: int | None = None,
) -> Outcome:
    """Count saved rules on other data.

    Every rule comes back with its saved figures, and beside each as `new_...` its figure in `source`, however low.
    Those whose leverage changed most come first.

    Args:
        rules: A result's `rules()`, or a table or file that holds them.
        by: Needed only if the rules have segments, and their columns have other names here.
        sort: A column to order by, as for `Result.rules`.
        top: Only the first rows, of each segment.

    The other arguments are those of `mine`.
    """
    spec, selection = SourceSpec.of_baskets(locals(), "customer"), Selection.of(locals())
    with opening(spec) as ws:
        return rescore(ws, spec, rules, selection)
