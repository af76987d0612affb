"""The links that differ between two sides of the data."""

from __future__ import annotations

from dataclasses import replace

from fimsql.analysis.covers import holders
from fimsql.analysis.links import MIN_ADJUSTED_LIFT
from fimsql.analysis.tables import used
from fimsql.baskets.codes import Coded
from fimsql.baskets.customers import Customers
from fimsql.baskets.dataset import Dataset
from fimsql.baskets.sides import Sides, take_sides
from fimsql.baskets.strata import Split, stratify
from fimsql.db.query import WorkTable
from fimsql.mining.like_for_like import LikeForLike
from fimsql.mining.rules import ap_genrules
from fimsql.mining.search import Frequent, Miner
from fimsql.mining.significance import Correction
from fimsql.output.order import arrange
from fimsql.output.summary import describe, searched
from fimsql.output.table import Table, answer
from fimsql.spec.methods import Search
from fimsql.spec.selection import RuleOptions, Selection
from fimsql.spec.thresholds import Support
from fimsql.spec.wording import counted

_FIGURES = [f"{figure}_{side}" for figure in ("count", "confidence", "adjusted_lift") for side in "ab"]
COLUMNS = ("antecedent", "consequent", "change", *_FIGURES, "p_value")
#: Fewer baskets than 10 could hardly differ significantly among so many pairs.
LEAST = Support(count=10)
#: An item is all but absent from a side where its share of the baskets is this many times lower.
_ABSENT = 20


def changes(data: Dataset, selection: Selection, search: Search) -> Table:
    between = data.spec.between or ""
    data = data.without_huge()
    sides = take_sides(data.transactions, between)
    data = data.with_transactions(sides.transactions)
    ws, vocabulary = data.ws, data.vocabulary
    strata = stratify(
        sides.transactions, data.spec.within, bool(data.source.attributes), Split("side", sides.baskets, "side", 2)
    )
    asked = Selection(containing=selection.containing)
    frequent = Miner(vocabulary, search, asked=asked).frequent(asked, for_rules=True)
    rules = ap_genrules(frequent, asked, vocabulary.wanted(asked), RuleOptions(min_confidence=0)).table
    pairs = ws.make("analysis/compare:pairs", rules=rules)
    figures = _by_side(LikeForLike.of(frequent.whole, frequent.exact.complete, strata), pairs)
    differing = _differing(data, figures, None)
    if data.spec.customer and differing.rows:
        differing = _differing(data, figures, _by_customer(frequent, differing, sides))
    cutoff = Correction(differing.rows).cutoff
    changed = ws.make("analysis/compare:changed", differing=differing, figures=figures, cutoff=cutoff)
    named = used(frequent, changed, "antecedent_id", "consequent_id")
    rows = ws.query(
        "analysis/compare:rows",
        changed=changed,
        sides=ws.make("analysis/tables:named", itemsets=named, codes=frequent.coded.codes, labels=data.labels),
        labelled=data.labels,
    )
    view = arrange(
        ws,
        ws.query("db/relations:all", rows=ws.store(rows)),
        [*COLUMNS, *["antecedent_labels", "consequent_labels"] * bool(data.labels)],
        (("absent", False), ("size", True), ("antecedent", False), ("consequent", False)),
        selection,
        sides.transactions.groups.table,
        (),
    )
    lines = [describe(data, searched(frequent)), _said(sides, between), strata.summary]
    test = f"Of {counted(pairs.rows, 'pair')} tried, none differs by more than chance explains."
    if differing.rows:
        test = (
            f"Of {counted(pairs.rows, 'pair')} tried, {differing.rows:,} differ in some way. For {changed.rows:,}, "
            f"the items' own sales do not explain it (p <= {cutoff:.3g})."
        )
    if changed.rows and not data.spec.customer:
        ws.note("One regular's habit can look like a change. `customer=` allows for that.")
    return answer(data, "changes", view, *lines, test)


def _by_side(alike: LikeForLike, pairs: WorkTable) -> WorkTable:
    ws = alike.ws
    halves = [ws.make("analysis/compare:side", counts=alike.counts, side=side) for side in (0, 1)]
    expected = [replace(alike, counts=half).expect(pairs) for half in halves]
    return ws.make("analysis/compare:figures", pairs=pairs, halves=halves, expected=expected, absent=_ABSENT)


def _differing(data: Dataset, figures: WorkTable, customers: WorkTable | None) -> WorkTable:
    # A pair is tried for its count on both sides together, which says nothing of how that is split.
    cutoff = Correction(figures.rows).cutoff
    return data.ws.make(
        "analysis/compare:differing", figures=figures, customers=customers, cutoff=cutoff, least_lift=MIN_ADJUSTED_LIFT
    )


def _by_customer(frequent: Frequent, pairs: WorkTable, sides: Sides) -> WorkTable:
    ws, itemsets = frequent.ws, used(frequent, pairs, "id")
    held = holders(ws, itemsets, Coded(sides.transactions, frequent.coded.codes).lines(itemsets))
    owners = Customers.of(sides.transactions).owners
    return ws.make("analysis/compare:customers", holders=held, owners=owners, sides=sides.baskets)


def _said(sides: Sides, between: str) -> str:
    (lower, a), (higher, b) = sides.values
    said = f"Side a has {counted(a, 'basket')}, where {between} is {lower}. Side b has {b:,}, where it is {higher}."
    return said + f" Left out: {counted(sides.without_side, 'basket')} with neither." * bool(sides.without_side)
