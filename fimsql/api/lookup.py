"""`fimsql.cover` and `fimsql.items`."""

from __future__ import annotations

from collections.abc import Sequence

from fimsql.analysis.lookup import baskets_holding, items_named
from fimsql.baskets.dataset import opening, read
from fimsql.output.table import Outcome
from fimsql.spec.arguments import texts
from fimsql.spec.errors import OptionError
from fimsql.spec.layouts import Layout
from fimsql.spec.selection import Selection
from fimsql.spec.source import SourceSpec
from fimsql.spec.thresholds import Support


def cover(
    source: object,
    *,
    containing: object,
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
    by: str | Sequence[str] | None = None,
    taxonomy: object = None,
    exclude: object = None,
    ignore_case: bool = False,
    top: int | None = None,
    label: str | None = None,
    labels: object = None,
    value: str | None = None,
    customer: str | None = None,
    memory_limit: str | None = None,
    threads: int | None = None,
) -> Outcome:
    """The baskets behind a finding, a rule or an itemset, each with all of its items.

    Args:
        containing: The items that they must all hold.
        value: A column or expression to sum over those items' rows in each basket.
        customer: The column of the customer, to show beside each basket.

    The other arguments are those of `mine`.
    """
    spec, selection = SourceSpec.of_baskets(locals()), Selection.of(locals())
    if not selection.containing:
        raise OptionError("Name the items that the baskets must hold, with `containing=ITEM`.")
    with opening(spec) as ws:
        return baskets_holding(read(ws, spec, Support()), selection)


def items(
    source: object,
    *,
    search: str | None = None,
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
    taxonomy: object = None,
    exclude: object = None,
    ignore_case: bool = False,
    top: int | None = None,
    label: str | None = None,
    labels: object = None,
    memory_limit: str | None = None,
    threads: int | None = None,
) -> Outcome:
    """The items, commonest first, with the baskets that hold each.

    Args:
        search: Only items whose name or code has each of these words in it, in any order and letter case.

    The other arguments are those of `mine`.
    """
    spec, selection = SourceSpec.of_baskets(locals(), "customer"), Selection.of(locals())
    with opening(spec) as ws:
        return items_named(read(ws, spec, Support()), " ".join(texts(search)).split(), selection)
