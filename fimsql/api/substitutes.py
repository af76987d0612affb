"""`fimsql.substitutes`."""

from __future__ import annotations

from collections.abc import Sequence

from fimsql.analysis.substitutes import COLUMNS, substitutes_of
from fimsql.baskets.dataset import opening, read
from fimsql.output.table import Outcome
from fimsql.spec.arguments import Fraction
from fimsql.spec.errors import OptionError
from fimsql.spec.layouts import Layout
from fimsql.spec.selection import Selection
from fimsql.spec.source import SourceSpec
from fimsql.spec.thresholds import Support


def substitutes(
    source: object,
    *,
    customer: str,
    connection: object = None,
    pull: bool = False,
    basket: str | Sequence[str] | None = None,
    item: str | None = None,
    layout: Layout | str | None = None,
    session_gap: object = None,
    time: str | None = None,
    time_format: str | None = None,
    where: str | None = None,
    max_basket_size: int | None = None,
    within: str | Sequence[str] | None = None,
    taxonomy: object = None,
    exclude: object = None,
    ignore_case: bool = False,
    min_support: Fraction | None = None,
    min_count: int | None = None,
    containing: object = None,
    sort: str | None = None,
    top: int | None = None,
    label: str | None = None,
    labels: object = None,
    memory_limit: str | None = None,
    threads: int | None = None,
) -> Outcome:
    """The pairs that the same customers buy, but seldom in one basket, the largest shortfall first.

    Args:
        customer: The column of the customer, whose baskets are compared with each other.
        min_support: The share of baskets that each item must be in. With neither this nor `min_count`, the 500
            commonest items are tried.
        containing: Only pairs with one of these items.
        sort: A column to order by, as for `Result.rules`.

    The other arguments are those of `mine`.
    """
    spec, selection = SourceSpec.of_baskets(locals()), Selection.of(locals()).sorting(COLUMNS)
    if not spec.customer:
        raise OptionError("Substitutes are what the same people buy, so name them with `customer=COL`.")
    support = Support.given(min_support, min_count)
    with opening(spec) as ws:
        return substitutes_of(read(ws, spec, support or Support()), selection, own_threshold=bool(support))
