"""`fimsql.recommend`."""

from __future__ import annotations

from typing import Unpack

from fimsql.analysis.recommend.request import Request, recommendations
from fimsql.analysis.recommend.rulebook import MAX_LENGTH
from fimsql.api.asking import Asking
from fimsql.api.keywords import takes_keywords
from fimsql.api.options import Lengths, Limit, Thresholds
from fimsql.api.source import SourceOptions
from fimsql.output.table import Table
from fimsql.spec.arguments import Fraction, choice, texts, whole
from fimsql.spec.budget import COUNTING
from fimsql.spec.errors import OptionError
from fimsql.spec.methods import Search
from fimsql.spec.selection import RuleOptions, Selection
from fimsql.spec.thresholds import Support


class _Options(SourceOptions, Thresholds, Lengths, Limit, total=False):
    min_lift: float | None
    max_rules: int | None


@takes_keywords
def recommend(
    source: object = None,
    *,
    rules: object = None,
    cart: object = None,
    per_item: bool = False,
    sort: str | None = None,
    top: int = 5,
    fill: bool = False,
    holdout: bool = False,
    shopper: object = None,
    seed: int = 0,
    min_confidence: Fraction = 0,
    **options: Unpack[_Options],
) -> Table:
    """The items that a cart, or else each basket of `source`, lacks, by the confidence of the best rule.

    If the source has a `customer`, a basket's offers also draw on what they bought before. Its `time` says which
    baskets came before; by default, their ids do.

    Args:
        rules: A table of rules, or a table's name or a file that holds them. By default they are mined from `source`.
        cart: The items of one basket to recommend for.
        per_item: Give instead each item's companions: a table of what is bought together.
        sort: What ranks an item's companions: "confidence", by default, or "adjusted_lift", which keeps the bestsellers
            from being offered beside everything.
        top: How many items to offer.
        fill: Make up the number with bestsellers.
        holdout: Say instead how often an item hidden in the latest fifth of the baskets was among those offered.
        shopper: The customer whose `cart` it is.
        seed: Picks the hidden items.
        min_support: With neither this nor `min_count`: the million commonest pairs, in at least 5 baskets.
        max_length: The most items in a rule. By default 2.

    The other arguments are those of `mine` and `Result.rules`.
    """
    # Only a known customer's basket has a history. The time orders that, and gives companions their periods.
    anonymous = per_item or (cart is not None and shopper is None)
    adjusted = per_item and rules is None  # companions are compared like for like, with every guard
    unused = ("value",) if adjusted else ("value", "within", *["customer"] * anonymous)
    asking = Asking.of(source, options, unused)
    timed = holdout or asking.spec.customer or adjusted
    spec = asking.spec if timed else asking.spec.without(["time"])
    if sort is not None and choice(sort, "sort", ("confidence", "adjusted_lift")) != "confidence" and not per_item:
        raise OptionError("`sort=adjusted_lift` ranks each item's companions, so it needs `per_item=True`.")
    if source is None and fill:
        raise OptionError("`fill=True` takes the bestsellers from the baskets, so name those too.")
    if source is None and (
        rules is None or (cart is None and not per_item) or holdout or spec.carry or spec.labels is not None
    ):
        raise OptionError("Name the baskets to work on. Only `rules=`, for a `cart=` or `per_item=True`, needs none.")
    if per_item and (cart is not None or fill or holdout):
        raise OptionError("`per_item=True` takes no `cart=`, `fill=True` or `holdout=True`.")
    if per_item and (options.get("min_length") or 0) > 2:
        raise OptionError("`per_item=True` gives pairs, so `min_length=` cannot be over 2.")
    if shopper is not None and (cart is None or not spec.customer):
        raise OptionError("A cart's history takes all three of `cart=`, `customer=COL` and `shopper=ID`.")
    if holdout and cart is not None:
        raise OptionError("`holdout=True` tries the source's own baskets, so it takes no `cart=`.")
    for name in ("min_support", "min_count", "min_length", "max_length") if rules is not None else ():
        if options.get(name) is not None:
            raise OptionError(f"`{name}=` applies to mining, not to saved `rules=`.")
    support, selection, longest = (
        Support.given(options),
        Selection.of({**options, "sort": sort, "top": top}),
        options.get("max_length"),
    )
    longest = max(MAX_LENGTH, selection.min_length or 0) if longest is None else longest
    request = Request(
        rules=rules,
        cart=None if cart is None else texts(cart),
        shopper=None if shopper is None else str(shopper),
        with_history=bool(spec.customer) and not anonymous,
        per_item=per_item,
        top=whole(top, "top"),
        fill=fill,
        holdout_seed=whole(seed, "seed", 0) if holdout else None,
        support=support,
        search=Search.of({**options, "max_length": longest}, budget=None if support else COUNTING),
        selection=selection,
        options=RuleOptions.of({**options, "min_confidence": min_confidence, "within": None}),
    )
    with asking.workspace() as ws:
        return recommendations(ws, spec, request, asking.read)
