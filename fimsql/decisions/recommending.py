"""`fimsql.recommend`: what to offer a cart or every basket, and how well that would have done."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from fimsql import dataset
from fimsql.constraints import unlabelled
from fimsql.counting.levels import Search
from fimsql.dataset import Dataset
from fimsql.db.workspace import Workspace
from fimsql.decisions import fit
from fimsql.decisions.outcome import Outcome
from fimsql.decisions.ranking import Ranker
from fimsql.decisions.saved import SavedRules, open_rules
from fimsql.errors import LimitError, OptionError, SourceError, counted
from fimsql.layouts import Layout
from fimsql.mining import Miner
from fimsql.options import MAX_ITEMSETS, MAX_RULES, Apriori, RuleOptions, Selection, texts
from fimsql.results import Result
from fimsql.source_spec import SourceSpec
from fimsql.thresholds import Fraction, Support, whole
from fimsql.transactions import Groups, Transactions

# Chosen by hold-out hit rate: docs/benchmarks.md has the trial.
_SUPPORT = Support(0.0005, 5)
_MAX_LENGTH = 2
_HELD_OUT = 0.2
# The remedies of a refusal that `recommend` has no options for.
_NOT_HERE = re.compile(r"(mine only the|name a) `[^,]*, ")


def recommend(
    source: object = None,
    *,
    rules: object = None,
    cart: object = None,
    top: int = 5,
    fill: bool = False,
    holdout: bool = False,
    time: str | None = None,
    seed: int = 0,
    connection: object = None,
    pull: bool = False,
    basket: str | Sequence[str] | None = None,
    item: str | None = None,
    layout: Layout | str | None = None,
    where: str | None = None,
    max_basket_size: int | None = None,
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
    """The `top` items that `cart`, or else each basket of `source`, lacks, by the confidence of the best rule.

    The rules are mined from `source` unless given. `fill` makes up the number with bestsellers. With `holdout`, the
    table instead says how often an item hidden in the latest fifth of the baskets was among those offered.
    """
    spec = SourceSpec.of(locals())
    names = texts(cart)
    if source is None and fill:
        raise OptionError("`fill=True` takes the bestsellers from the baskets, so name those too.")
    if source is None and (rules is None or cart is None or holdout or label or labels is not None):
        raise OptionError("Name the baskets to work on. Only `rules=` for a `cart=` does without them.")
    if holdout and cart is not None:
        raise OptionError("`holdout=True` tries the source's own baskets, so it takes no `cart=`.")
    if time is not None and not holdout:
        raise OptionError("`time=` says which baskets are the latest, and needs `holdout=True`.")
    if rules is not None and (min_support, min_count, max_length) != (None, None, None):
        raise OptionError("`min_support=`, `min_count=` and `max_length=` apply to mining, not to saved `rules=`.")
    whole(top, "top")
    whole(seed, "seed", 0)
    support = _SUPPORT if min_support is None and min_count is None else Support.of(min_support, min_count)
    longest = _MAX_LENGTH if max_length is None else whole(max_length, "max_length")
    search = Search(whole(max_itemsets, "max_itemsets"), longest)
    options = RuleOptions.of(min_confidence, min_lift, max_rules=max_rules)

    with dataset.opening(spec) as ws:
        saved = None if rules is None else _usable(open_rules(ws, rules), options, spec.exclude)
        data = later = None
        if source is not None:
            data = dataset.read(ws, spec, support)
            if saved:
                saved = saved.spelled_as(data)
                remedy = "Recommendations are of items, so mine the rules with no `taxonomy=`, and with this `layout=`."
                fit.check(saved.table, data, ignore_case, remedy)
            if holdout:
                data, later = _split(data, support, seed)
        if saved:
            origin = f"From {counted(saved.table.rows, 'saved rule')}."
        else:
            assert data
            try:
                found = Result(data, Miner(data.vocabulary, Apriori(), search), Selection(), support, True, None)
                saved = open_rules(ws, found.rules(min_confidence, min_lift=min_lift, max_rules=max_rules))
            except LimitError as error:
                raise LimitError(_NOT_HERE.sub("", error.words)) from None
            origin = f"{found.summary()}\nFrom {counted(saved.table.rows, 'rule')} of at most {longest} items."

        if later:
            assert data
            outcome = _trial(Ranker(ws, later, top, ignore_case), saved, data)
        else:
            baskets = _cart(ws, names, saved, ignore_case) if cart is not None or not data else data.transactions
            outcome = _offers(Ranker(ws, baskets, top, ignore_case), saved, data, fill, of_cart=cart is not None)
        outcome.summary = f"{origin}\n{outcome.summary}".strip()
        return outcome


def _usable(saved: SavedRules, options: RuleOptions, exclude: tuple[str, ...]) -> SavedRules:
    if saved.segments:
        raise OptionError("These rules are by segment. Mine one segment's with `where=`, in place of `by=`.")
    for figure in ("confidence", *["lift"] * bool(options.min_lift)):
        if figure not in saved.figures:
            raise SourceError(f"`rules=` needs a {figure} column.")
    names = (
        saved.ws.load("names", {"name": "VARCHAR"}, [(name,) for name in _items(saved, exclude)]) if exclude else None
    )
    return replace(saved, table=saved.ws.make("recommend/usable", rules=saved.table, options=options, excluded=names))


def _items(saved: SavedRules, names: tuple[str, ...]) -> tuple[str, ...]:
    ws = saved.ws
    labels, items = (ws.query(template, rules=saved.table) for template in ("saved/labels", "saved/items"))
    return unlabelled(ws, names, saved.labelled and labels, items)


def _cart(ws: Workspace, names: tuple[str, ...], saved: SavedRules, ignore_case: bool) -> Transactions:
    names = _items(saved, names)
    lines = [(1, 0, name) for name in names or [None]]
    rows = ws.load("cart", {"basket": "BIGINT", "grp": "BIGINT", "item": "VARCHAR"}, lines)
    for (name,) in ws.fetch("recommend/unknown", cart=rows, rules=saved.table, fold=ignore_case):
        ws.note(f"No rule starts from {name!r}.")
    groups = ws.make("transactions/groups", rows=rows, numbers=None, segments=0, support=Support())
    return Transactions(ws, rows, Groups.of(ws, groups))


def _offers(ranker: Ranker, saved: SavedRules, data: Dataset | None, fill: bool, of_cart: bool) -> Outcome:
    ws = ranker.ws
    offers = ranker.by_rules(saved)
    bestsellers = ranker.by_sales(data.transactions) if data and fill else None
    ranks = ranker.rank((saved, offers), bestsellers)
    keys = data.source.keys if data and not of_cart else ("basket",)
    types = [ws.columns(table) for table in (offers, bestsellers) if table]
    labelled = saved.labelled or bool(data and data.labels)
    rows = ws.query(
        "recommend/rows",
        ranks=ranks,
        offers=offers,
        bestsellers=bestsellers,
        numbers=ranker.baskets.keys,
        keys=len(keys),
        labels=data and data.labels,
        as_text=list(types[0].values())[-1] != list(types[-1].values())[-1],
    )
    titles = {f"key{i}": "basket" if len(keys) == 1 else key for i, key in enumerate(keys, 1)}
    order = (*((key, False) for key in titles), ("rank", False))
    columns = ["rank", "item", "because", "confidence", *["item_label"] * labelled]
    titles |= {column: column for column in columns + ["because_labels"] * saved.labelled}
    inputs = saved.inputs | data.inputs if data else saved.inputs
    no_baskets = bool(data and not data.transactions.groups.baskets)
    return Outcome(ws, "recommendations", rows, titles, order, inputs, no_baskets=no_baskets)


def _split(data: Dataset, support: Support, seed: int) -> tuple[Dataset, Transactions]:
    """The earlier baskets; and the later ones of two or more items, with one in each marked `hidden`."""
    ws, source = data.ws, data.transactions
    earlier = source.groups.baskets - int(source.groups.baskets * _HELD_OUT)
    places = ws.make(
        "recommend/places", rows=source.rows, keys=source.keys, order=source.key_columns, timed="time" in source.carried
    )
    rows = ws.make("recommend/earlier", rows=source.rows, places=places, earlier=earlier)
    later = ws.make("recommend/later", rows=source.rows, places=places, earlier=earlier, seed=seed % 2**31)
    if not later.rows:
        raise SourceError("None of the latest fifth of the baskets has two items, so none can be held out.")
    groups = ws.make("transactions/groups", rows=rows, numbers=None, segments=0, support=support)
    tried = ws.make("transactions/groups", rows=later, numbers=None, segments=0, support=Support())
    train = replace(source, rows=rows, groups=Groups.of(ws, groups))
    return data.with_transactions(train), Transactions(ws, later, Groups.of(ws, tried))


def _trial(ranker: Ranker, saved: SavedRules, data: Dataset) -> Outcome:
    ws, later = ranker.ws, ranker.baskets
    ranker = replace(ranker, baskets=later.reading("recommend/visible"))
    offers, bestsellers = ranker.by_rules(saved), ranker.by_sales(data.transactions)
    rows = ws.query(
        "recommend/trial",
        later=later.rows,
        baskets=later.groups.baskets,
        filled=ranker.rank((saved, offers), bestsellers),
        baseline=ranker.rank(None, bestsellers),
        offers=offers,
        bestsellers=bestsellers,
        fold=ranker.ignore_case,
    )
    titles = {column: column for column in ("method", "baskets", "coverage", "hits", "hit_rate")}
    outcome = Outcome(ws, "methods", rows, titles, (("line", False),), saved.inputs | data.inputs)
    outcome.summary = (
        f"One item was hidden in each of {counted(later.groups.baskets, 'later basket')}. "
        f"A hit has it among the {ranker.top} offered; coverage is the share offered anything."
    )
    return outcome
