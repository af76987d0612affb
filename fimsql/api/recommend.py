"""`fimsql.recommend`."""

from __future__ import annotations

from collections.abc import Sequence

from fimsql.analysis.recommend.request import Request, recommendations
from fimsql.analysis.recommend.rulebook import MAX_LENGTH
from fimsql.baskets.dataset import opening
from fimsql.output.table import Outcome
from fimsql.spec.arguments import Fraction, texts, whole
from fimsql.spec.budget import COUNTING
from fimsql.spec.errors import OptionError
from fimsql.spec.layouts import Layout
from fimsql.spec.methods import MAX_ITEMSETS, Search
from fimsql.spec.selection import MAX_RULES, RuleOptions
from fimsql.spec.source import SourceSpec
from fimsql.spec.thresholds import Support


def recommend(
    source: object = None,
    *,
    rules: object = None,
    cart: object = None,
    per_item: bool = False,
    top: int = 5,
    fill: bool = False,
    holdout: bool = False,
    customer: str | None = None,
    shopper: object = None,
    time: str | None = None,
    time_format: str | None = None,
    seed: int = 0,
    connection: object = None,
    pull: bool = False,
    basket: str | Sequence[str] | None = None,
    item: str | None = None,
    layout: Layout | str | None = None,
    session_gap: object = None,
    where: str | None = None,
    max_basket_size: int | None = None,
    by: str | Sequence[str] | None = None,
    taxonomy: object = None,
    exclude: object = None,
    ignore_case: bool = False,
    label: str | None = None,
    labels: object = None,
    min_support: Fraction | None = None,
    min_count: int | None = None,
    max_length: int | None = None,
    min_confidence: Fraction = 0,
    min_lift: float | None = None,
    memory_limit: str | None = None,
    threads: int | None = None,
    max_itemsets: int = MAX_ITEMSETS,
    max_rules: int = MAX_RULES,
) -> Outcome:
    """The items that a cart, or else each basket of `source`, lacks, by the confidence of the best rule.

    Args:
        rules: A result's `rules()`, or a table or file that holds them. By default they are mined from `source`.
        cart: The items of one basket to recommend for.
        per_item: Give instead each item's companions: a table of what is bought together.
        top: How many items to offer.
        fill: Make up the number with bestsellers.
        holdout: Say instead how often an item hidden in the latest fifth of the baskets was among those offered.
        customer: The column of the customer. A basket's offers then also draw on what they bought before.
        shopper: The customer whose `cart` it is.
        time: The column that makes a basket later. By default, its id.
        seed: Picks the hidden items.
        min_support: With neither this nor `min_count`: the million commonest pairs, in at least 5 baskets.
        max_length: The most items in a rule. By default 2.
        min_confidence: How often a rule must hold.
        min_lift: How many times likelier than usual a rule must make its item.
        max_rules: Refuse to find more rules.

    The other arguments are those of `mine`.
    """
    spec, options = SourceSpec.of(locals()), RuleOptions.of(locals())
    if source is None and fill:
        raise OptionError("`fill=True` takes the bestsellers from the baskets, so name those too.")
    if source is None and (
        rules is None or (cart is None and not per_item) or holdout or spec.carry or labels is not None
    ):
        raise OptionError("Name the baskets to work on. Only `rules=`, for a `cart=` or `per_item=True`, needs none.")
    if per_item and (cart is not None or fill or holdout or customer):
        raise OptionError("`per_item=True` takes no `cart=`, `fill=True`, `holdout=True` or `customer=`.")
    if (shopper is not None) != (cart is not None and customer is not None):
        raise OptionError("A cart's history takes all three of `cart=`, `customer=COL` and `shopper=ID`.")
    if holdout and cart is not None:
        raise OptionError("`holdout=True` tries the source's own baskets, so it takes no `cart=`.")
    if time is not None and not (holdout or customer):
        raise OptionError("`time=` says which baskets are the latest, and needs `holdout=True` or `customer=`.")
    if rules is not None and (min_support, min_count, max_length) != (None, None, None):
        raise OptionError("`min_support=`, `min_count=` and `max_length=` apply to mining, not to saved `rules=`.")
    support = Support.given(min_support, min_count)
    request = Request(
        rules,
        None if cart is None else texts(cart),
        None if shopper is None else str(shopper),
        per_item,
        whole(top, "top"),
        fill,
        whole(seed, "seed", 0) if holdout else None,
        support,
        Search.of(max_itemsets, MAX_LENGTH if max_length is None else max_length, budget=None if support else COUNTING),
        options,
    )
    with opening(spec) as ws:
        return recommendations(ws, spec, request)
