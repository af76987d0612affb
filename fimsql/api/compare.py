"""`fimsql.compare`."""

from __future__ import annotations

from collections.abc import Sequence

from fimsql.analysis.compare import COLUMNS, LEAST, changes
from fimsql.baskets.dataset import opening, read
from fimsql.output.table import Outcome
from fimsql.spec.arguments import Fraction
from fimsql.spec.budget import TESTING
from fimsql.spec.errors import OptionError
from fimsql.spec.layouts import Layout
from fimsql.spec.methods import MAX_ITEMSETS, Search
from fimsql.spec.selection import Selection
from fimsql.spec.source import SourceSpec
from fimsql.spec.thresholds import Support


def compare(
    source: object,
    *,
    between: str,
    customer: str | None = None,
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
    max_itemsets: int = MAX_ITEMSETS,
) -> Outcome:
    """The pairs whose link differs significantly between two sides of the data, the largest change first.

    Args:
        between: A column or expression with two values. Side a has the lower, or false.
        customer: The column of the customer. The test then allows for one customer's baskets being alike.
        min_support: The share of all baskets that a pair must be in. With neither this nor `min_count`, the 50,000
            commonest pairs are tried.
        sort: A column to order by, as for `Result.rules`.

    The other arguments are those of `mine`.
    """
    spec, selection = SourceSpec.of_baskets(locals()), Selection.of(locals()).sorting(COLUMNS)
    if not spec.between:
        raise OptionError("Name what tells the two sides apart, with `between=COL`.")
    support = Support.given(min_support, min_count)
    search = Search.of(max_itemsets, 2, budget=None if support else TESTING)
    with opening(spec) as ws:
        return changes(read(ws, spec, support or LEAST), selection, search)
