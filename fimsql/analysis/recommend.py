"""What to offer a cart, or every basket."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from fimsql.analysis import fit
from fimsql.analysis.holdout import split, trial
from fimsql.analysis.ranking import Ranker
from fimsql.analysis.saved_rules import SavedRules, open_rules
from fimsql.analysis.tables import rule_rows
from fimsql.baskets import dataset
from fimsql.baskets.dataset import Dataset
from fimsql.baskets.labels import unlabelled
from fimsql.baskets.transactions import Groups, Transactions
from fimsql.db.session import Session
from fimsql.mining.search import Miner
from fimsql.output.order import View, key_titles
from fimsql.output.summary import summarize
from fimsql.output.table import Outcome
from fimsql.spec.errors import LimitError, OptionError, SourceError
from fimsql.spec.methods import Search
from fimsql.spec.selection import RuleOptions, Selection
from fimsql.spec.source import SourceSpec
from fimsql.spec.thresholds import Support
from fimsql.spec.wording import counted

# Chosen by hold-out hit rate: docs/benchmarks.md has the trial.
SUPPORT = Support(0.0005, 5)
MAX_LENGTH = 2
# The remedies of a refusal that `recommend` has no options for.
_NOT_HERE = re.compile(r"(mine only the|name a) `[^,]*, ")


@dataclass(frozen=True)
class Request:
    #: Saved ones, or None to mine them.
    rules: object
    cart: tuple[str, ...] | None
    top: int
    fill: bool
    #: For a trial, what picks the hidden items.
    holdout_seed: int | None
    support: Support
    search: Search
    options: RuleOptions


def recommendations(ws: Session, spec: SourceSpec, request: Request) -> Outcome:
    saved = None if request.rules is None else _usable(open_rules(ws, request.rules), request.options, spec.exclude)
    data = later = None
    if spec.source is not None:
        data = dataset.read(ws, spec, request.support)
        if saved:
            saved = saved.spelled_as(data)
            remedy = "Recommendations are of items, so mine the rules with no `taxonomy=`, and with this `layout=`."
            fit.check(saved.table, data, spec.ignore_case, remedy)
        if request.holdout_seed is not None:
            data, later = split(data, request.support, request.holdout_seed)
    if saved:
        origin = f"From {counted(saved.table.rows, 'saved rule')}."
    else:
        assert data
        saved, origin = _mined(data, request)

    if later and data:
        outcome = trial(Ranker(ws, later, request.top, spec.ignore_case), saved, data)
    else:
        of_cart = request.cart is not None
        baskets = data.transactions if data and not of_cart else _cart(ws, request.cart or (), saved, spec.ignore_case)
        outcome = _offers(Ranker(ws, baskets, request.top, spec.ignore_case), saved, data, request.fill, of_cart)
    outcome.summary = f"{origin}\n{outcome.summary}".strip()
    return outcome


def _mined(data: Dataset, request: Request) -> tuple[SavedRules, str]:
    """The rules, and how they were found."""
    miner = Miner(data.vocabulary, request.search)
    try:
        saved = SavedRules.of(data, rule_rows(miner, Selection(), request.options))
    except LimitError as error:
        raise LimitError(_NOT_HERE.sub("", error.words)) from None
    summary = summarize(data, miner.frequent(Selection(), for_rules=True), request.support)
    return saved, f"{summary}\nFrom {counted(saved.table.rows, 'rule')} of at most {request.search.max_length} items."


def _usable(saved: SavedRules, options: RuleOptions, exclude: tuple[str, ...]) -> SavedRules:
    if saved.segments:
        raise OptionError("These rules are by segment. Mine one segment's with `where=`, in place of `by=`.")
    for figure in ("confidence", *["lift"] * bool(options.min_lift)):
        if figure not in saved.figures:
            raise SourceError(f"`rules=` needs a {figure} column.")
    names = (
        saved.ws.load("names", {"name": "VARCHAR"}, [(name,) for name in _items(saved, exclude)]) if exclude else None
    )
    return replace(
        saved, table=saved.ws.make("analysis/recommend:usable", rules=saved.table, options=options, excluded=names)
    )


def _items(saved: SavedRules, names: tuple[str, ...]) -> tuple[str, ...]:
    ws = saved.ws
    labels, items = (
        ws.query(template, rules=saved.table)
        for template in ("analysis/saved_rules:labels", "analysis/saved_rules:items")
    )
    return unlabelled(ws, names, saved.labelled and labels, items)


def _cart(ws: Session, names: tuple[str, ...], saved: SavedRules, ignore_case: bool) -> Transactions:
    names = _items(saved, names)
    lines = [(1, 0, name) for name in names or [None]]
    rows = ws.load("cart", {"basket": "BIGINT", "group_id": "BIGINT", "item": "VARCHAR"}, lines)
    for (name,) in ws.fetch("analysis/recommend:unknown", cart=rows, rules=saved.table, fold=ignore_case):
        ws.note(f"No rule starts from {name!r}.")
    return Transactions(ws, rows, Groups.whole(ws, rows, Support()))


def _offers(ranker: Ranker, saved: SavedRules, data: Dataset | None, fill: bool, of_cart: bool) -> Outcome:
    ws = saved.ws
    offers = ranker.by_rules(saved)
    bestsellers = ranker.by_sales(data.transactions) if data and fill else None
    ranks = ranker.rank((saved, offers), bestsellers)
    keys = data.source.keys if data and not of_cart else ("basket",)
    types = [ws.columns(table) for table in (offers, bestsellers) if table]
    labelled = saved.labelled or bool(data and data.labels)
    rows = ws.query(
        "analysis/recommend:rows",
        ranks=ranks,
        offers=offers,
        bestsellers=bestsellers,
        numbers=ranker.baskets.keys,
        keys=len(keys),
        labels=data and data.labels,
        as_text=list(types[0].values())[-1] != list(types[-1].values())[-1],
    )
    titles = key_titles(keys)
    order = (*((key, False) for key in titles), ("rank", False))
    columns = ["rank", "item", "because", "confidence", *["item_label"] * labelled]
    titles |= {column: column for column in columns + ["because_labels"] * saved.labelled}
    inputs = saved.inputs | data.inputs if data else saved.inputs
    no_baskets = bool(data and not data.transactions.groups.baskets)
    return Outcome(ws, "recommendations", View(rows, titles, order), inputs, no_baskets)
