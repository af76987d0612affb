"""Answers a call of `recommend`: reads or mines the rules, and builds the table that was asked for.

That table holds the offers for one cart or for every basket, or each item's companions, or the hit rates of a trial.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from fimsql import sources
from fimsql.analysis import fit
from fimsql.analysis.recommend.habits import Habits, Histories, by_age
from fimsql.analysis.recommend.holdout import Trial
from fimsql.analysis.recommend.offers import Offers
from fimsql.analysis.recommend.ranking import Ranker
from fimsql.analysis.recommend.rulebook import LEAST, Rulebook, items_of, usable
from fimsql.analysis.saved_rules import SavedRules, open_rules
from fimsql.baskets.constraints import common_names
from fimsql.baskets.customers import Customers
from fimsql.baskets.dataset import Dataset
from fimsql.baskets.item_table import ItemTable
from fimsql.baskets.labels import unlabelled
from fimsql.baskets.sizes import STALLING_PAIRS
from fimsql.baskets.taxonomy import extend
from fimsql.baskets.transactions import Groups, Transactions
from fimsql.db.query import WorkTable
from fimsql.db.session import Session
from fimsql.mining.search import Frequent, Miner
from fimsql.output.order import View, key_titles, segment_titles
from fimsql.output.summary import describe, searched, summarize, unguarded
from fimsql.output.table import Table
from fimsql.sources import Inputs
from fimsql.spec.errors import SourceError
from fimsql.spec.methods import Search
from fimsql.spec.selection import RuleOptions, Selection
from fimsql.spec.source import SourceSpec
from fimsql.spec.thresholds import Support
from fimsql.spec.wording import Note, counted, nearest

#: A function that reads the baskets, or that returns those which a result has already read.
Read = Callable[[Session, SourceSpec, Support], Dataset]


@dataclass(frozen=True)
class Request:
    """The checked options of one call."""

    #: The saved rules to use, or None if rules are to be mined.
    rules: object
    cart: tuple[str, ...] | None
    #: The customer whose cart it is.
    shopper: str | None
    #: Whether the offers draw on what the customer bought before.
    with_history: bool
    per_item: bool
    top: int
    fill: bool
    #: The seed that picks the hidden items of a trial, or None if no trial is wanted.
    holdout_seed: int | None
    #: The user's threshold. If it is None, the search goes as deep as its budget allows.
    support: Support | None
    search: Search
    selection: Selection
    options: RuleOptions


@dataclass(frozen=True)
class _Shop:
    """The baskets and the rules from which the recommendations are made. Either may be missing."""

    spec: SourceSpec
    data: Dataset | None
    saved: SavedRules | None
    groups: WorkTable
    offers: Offers


def recommendations(ws: Session, spec: SourceSpec, request: Request, read: Read) -> Table:
    saved = None if request.rules is None else usable(open_rules(ws, request.rules), request.options, spec.exclude)
    if saved and request.selection.sort == "adjusted_lift" and "adjusted_lift" not in saved.figures:
        raise SourceError("To sort by adjusted_lift, `rules=` needs that column. Save the rules with `adjust=True`.")
    if saved:
        spec = replace(spec, by=saved.segmented_by(spec.by))
    data = None if spec.source is None else read(ws, spec, request.support or (Support() if saved else LEAST))
    if saved and data:
        saved = saved.spelled_as(data)
        fit.check(saved.table, data, spec.ignore_case)
    trial = None if request.holdout_seed is None or not data else Trial.of(data, request.holdout_seed)
    known = trial.earlier if trial else data

    if data:
        groups = data.transactions.groups.table
    else:
        assert saved
        groups = ws.make("analysis/recommend/rulebook:segments", rules=saved.table, segments=len(saved.segments))
    frequent = None
    if saved:
        book, origin = Rulebook.saved(saved, groups), f"From {counted(saved.table.rows, 'saved rule')}. {saved.run}"
    else:
        assert known
        book, frequent, origin = _mined(known, request)
    sold = known.transactions if known and (trial or request.fill or request.with_history or not saved) else None
    shop = _Shop(spec, data, saved, groups, Offers.of(ws, book, sold, spec.ignore_case))

    kind, said = "recommendations", ""
    if trial:
        pairs = frequent or Miner(trial.earlier.without_huge(0).vocabulary, request.search).frequent(Selection(), True)
        kind, (view, said) = "methods", trial.run(shop.offers, pairs, request.top)
    elif request.per_item:
        kind, view = "companions", _per_item(shop, request)
    else:
        view = _offered(shop, request)
    inputs = (saved.inputs if saved else Inputs(ws)) | (data.inputs if data else Inputs(ws))
    if spec.taxonomy:
        inputs = inputs.with_source(spec.taxonomy.source)
    return Table(kind, view, Note(f"{origin}\n{said}".strip()), inputs, bool(data and data.transactions.empty))


def _mined(data: Dataset, request: Request) -> tuple[Rulebook, Frequent, str]:
    """Mine the rules, and say how they were found.

    Huge baskets link every item to every other, so the rules are mined without them. They still get offers.
    """
    tested = request.selection.sort == "adjusted_lift"
    data = data.without_heavy_customers() if request.per_item else data
    data = data.without_huge(STALLING_PAIRS if request.support else 0)
    book, frequent = Rulebook.mined(data, request.search, request.selection, request.options, request.per_item)
    summary = summarize(data, frequent, request.support) if request.support else describe(data, searched(frequent))
    rules = f"From {counted(book.rules, 'rule')} of at most {request.search.max_length} items."
    if tested:
        rules += f" A companion is listed only if chance does not explain its link. {unguarded(data)}".rstrip()
    if request.per_item:
        summary += f"\n{data.strata.summary if tested else data.strata.alike}"
    return book, frequent, f"{summary}\n{rules}"


def _offered(shop: _Shop, request: Request) -> View:
    """The offers for the cart, or for every basket if no cart was given."""
    data, offers, ws = shop.data, shop.offers, shop.offers.ws
    of_cart = request.cart is not None
    baskets = data.transactions if data and not of_cart else _cart(shop, request.cart or ())
    ranker = Ranker.of(offers, baskets, request.top)
    habits = _habits(offers, data.transactions, request.shopper) if data and request.with_history else None
    ranks, bestsellers = ranker.by_rules(habits), None
    if data and request.fill:
        ranks = ranker.filled(ranks, bestsellers := offers.bestsellers(data.transactions))
    keys = key_titles(data.source.keys if data and not of_cart else ("basket",))
    rows = ws.query(
        "analysis/recommend/rows:offered",
        ranks=ranks,
        named=_named(shop),
        offers=offers.table,
        antecedents=offers.book.antecedents,
        labelled=offers.book.labelled,
        bestsellers=bestsellers,
        habits=habits,
        numbers=baskets.keys,
        keys=len(keys),
        of_cart=of_cart,
    )
    columns = ["rank", "item", "because", "confidence", *["bought_before"] * bool(habits)]
    columns += ["item_label"] * bool(offers.book.labelled or (data and data.labels))
    columns += ["because_labels"] * offers.book.labelled
    titles = keys | {column: column for column in columns}
    segments = segment_titles(shop.spec.by, titles.values())
    return View(rows, segments | titles, tuple((column, False) for column in (*segments, *keys, "rank")))


def _per_item(shop: _Shop, request: Request) -> View:
    """Each item's best companions."""
    book = shop.offers.book
    rows = shop.offers.ws.query(
        "analysis/recommend/rows:per_item",
        named=_named(shop),
        offers=shop.offers.table,
        antecedents=book.antecedents,
        labelled=book.labelled,
        segments=len(shop.spec.by),
        top=request.top,
        by_lift=request.selection.sort == "adjusted_lift",
    )
    columns = ["item", "rank", "companion", "count", "confidence", *["item_label", "companion_label"] * book.labelled]
    columns.append("adjusted_lift")
    segments = segment_titles(shop.spec.by, columns)
    order = tuple((column, False) for column in (*segments, "item", "rank"))
    return View(rows, segments | {column: column for column in columns}, order)


def _named(shop: _Shop) -> WorkTable:
    return shop.offers.ws.make(
        "analysis/recommend/rows:named",
        catalog=shop.offers.catalog,
        groups=shop.groups,
        segments=len(shop.spec.by),
        labels=shop.data and shop.data.labels,
    )


def _cart(shop: _Shop, names: tuple[str, ...]) -> Transactions:
    """The cart as transactions. It is repeated as one basket in each segment, since each has its own rules."""
    ws, spec, data = shop.offers.ws, shop.spec, shop.data
    if shop.saved:
        names = items_of(shop.saved, names)
    if data:
        names = unlabelled(ws, names, data.labels, data.transactions.item_counts)
    cart = ws.load("cart", {"item": "VARCHAR"}, [(name,) for name in names or [None]])
    rows = ws.make("analysis/recommend/rows:carts", cart=cart, groups=shop.groups)
    carts = Transactions(ws, rows, Groups.of(ws, shop.groups))
    if tree := spec.taxonomy:
        table = ItemTable.of(ws, sources.open_table(ws, tree.source, "taxonomy"), tree.item, spec.item, {})
        carts, _ = extend(carts, table, tree.levels, spec.ignore_case, checked=False)
    unknown = ws.fetch(
        "analysis/recommend/rows:unknown",
        cart=cart,
        ancestors=carts.ancestors,
        antecedents=shop.offers.book.antecedents,
        fold=spec.ignore_case,
    )
    known = common_names(data.transactions) if data and unknown else []
    for (name,) in unknown:
        ws.note(f"No rule starts from {name!r}.{'' if name in known else nearest(name, known)}")
    return carts


def _habits(offers: Offers, sold: Transactions, shopper: str | None) -> Habits:
    ws, customers = offers.ws, Customers.of(sold)
    histories = Histories.of(offers, sold, customers, by_age(sold))
    if shopper is None:
        return histories.habits(histories.visits)
    carts = ws.make("analysis/recommend/habits:carts", customers=customers.numbers, name=shopper)
    if not carts.rows:
        ws.note(f"{shopper!r} has no earlier basket, so the offers come from rules alone.")
    return histories.habits(histories.next_visits(carts))
