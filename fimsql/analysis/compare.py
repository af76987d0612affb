"""Builds the table that `compare` returns: the pairs of items whose link differs between two sides of the data.

A pair whose count changed only because one of its items sells more is not reported. Items that one side all but lacks
are listed apart, as new or gone.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

from fimsql.analysis.covers import holders
from fimsql.analysis.tables import used
from fimsql.baskets.dataset import Dataset
from fimsql.baskets.notes import note_cancelled
from fimsql.baskets.sides import Sides, take_sides
from fimsql.baskets.stock import Stock
from fimsql.baskets.strata import Split, Strata
from fimsql.db.query import Relation, WorkTable
from fimsql.mining.like_for_like import LikeForLike
from fimsql.mining.rules import ap_genrules
from fimsql.mining.search import Frequent, Miner
from fimsql.mining.significance import Correction
from fimsql.output.order import arrange
from fimsql.output.summary import describe, searched, unguarded
from fimsql.output.table import Table, answer
from fimsql.spec.methods import Search
from fimsql.spec.selection import RuleOptions, Selection
from fimsql.spec.thresholds import Support
from fimsql.spec.wording import counted

_FIGURES = [f"{figure}_{side}" for figure in ("count", "confidence", "adjusted_lift") for side in "ab"]
COLUMNS = ("antecedent", "consequent", "change", *_FIGURES, "p_value")
#: A pair in fewer baskets could hardly differ significantly among so many.
LEAST = Support(count=10)
#: An item is all but absent from a side where its share of the baskets is this many times lower than on the other.
_ABSENT = 20


@dataclass(frozen=True)
class _Comparison:
    data: Dataset
    sides: Sides
    frequent: Frequent

    def figures(self, pairs: WorkTable, itemsets: Relation, strata: Strata) -> tuple[WorkTable, WorkTable]:
        """The pairs with their figures on both sides; and each of the itemsets with its baskets on each side."""
        ws, alike = self.data.ws, LikeForLike.of(self.frequent.whole, itemsets, strata)
        counts = ws.make("analysis/compare:counts", counts=alike.counts, totals=[n for _, n in self.sides.values])
        halves = (ws.make("analysis/compare:side", counts=alike.counts, side=side) for side in (0, 1))
        expected = [replace(alike, counts=half).expect(pairs) for half in halves]
        return ws.make(
            "analysis/compare:figures", pairs=pairs, counts=counts, expected=expected, absent=_ABSENT
        ), counts

    def guarded(self, pairs: WorkTable, strata: Strata, cutoff: float) -> tuple[WorkTable, WorkTable]:
        """The pairs' figures within their periods; and those pairs that still differ, given the time and customers."""
        ws, frequent = self.data.ws, self.frequent
        figures, _ = self.figures(pairs, used(frequent, pairs, "id", "antecedent_id", "consequent_id"), strata)
        itemsets = ws.store(used(frequent, pairs, "id"))
        lines, tested = frequent.whole.lines(itemsets), figures
        if times := self.data.times:
            shape = {"figures": figures, "lines": lines, "stock": Stock.of(ws, times, lines, self.sides.baskets)}
            missed = ws.fold("analysis/compare:missed", **shape)
            tested = ws.make("analysis/compare:on_sale", missed=missed, absent=_ABSENT, **shape)
        customers = self._by_customer(itemsets, lines)
        return figures, ws.make("analysis/compare:differing", figures=tested, customers=customers, cutoff=cutoff)

    def new_and_gone(self, counts: WorkTable, selection: Selection) -> WorkTable:
        """The items that are all but absent from one side, significantly."""
        ws, frequent = self.data.ws, self.frequent
        wanted = self.data.vocabulary.wanted(selection)
        selected = frequent.select(selection, wanted, among=frequent.exact.complete)
        items = ws.make("analysis/compare:absent", itemsets=selected, counts=counts, absent=_ABSENT)
        customers = None
        if items.rows and self.data.customers:
            itemsets = ws.store(used(frequent, items, "id"))
            customers = self._by_customer(itemsets, frequent.whole.lines(itemsets))
        cutoff = Correction(2 * frequent.coded.codes.rows).cutoff
        return ws.make("analysis/compare:new_and_gone", items=items, customers=customers, cutoff=cutoff)

    def _by_customer(self, itemsets: WorkTable, lines: WorkTable) -> WorkTable | None:
        ws, customers = self.data.ws, self.data.customers
        if not customers:
            return None
        held = holders(ws, itemsets, lines)
        return ws.fold("analysis/compare:customers", holders=held, owners=customers.owners, sides=self.sides.baskets)


def changes(data: Dataset, selection: Selection, search: Search) -> Table:
    between = data.spec.between or ""
    note_cancelled(data.transactions, data.source.keys)
    data = data.without_heavy_customers().without_huge()
    sides = take_sides(data.transactions, between)
    data = data.with_transactions(sides.transactions)
    ws, vocabulary, strata = data.ws, data.vocabulary, data.stratified(Split("side", sides.baskets, "side", 2))
    asked = Selection(containing=selection.containing)
    frequent = Miner(vocabulary, search, asked=asked).frequent(asked, for_rules=True)
    rules = ap_genrules(frequent, asked, vocabulary.wanted(asked), RuleOptions(min_confidence=0)).table
    pairs = ws.make("analysis/compare:pairs", rules=rules)

    # A first test keeps the pairs that differ in any way, and is corrected for every pair tried. A second asks whether
    # the link itself changed, and is corrected only for the pairs that passed the first. Pairs are tried by their count
    # on both sides together, which says nothing of how that count is split.
    comparison = _Comparison(data, sides, frequent)
    figures, counts = comparison.figures(pairs, frequent.exact.complete, strata.coarse or strata)
    first = Correction(figures.rows)
    differing = ws.make("analysis/compare:differing", figures=figures, customers=None, cutoff=first.cutoff)
    if differing.rows and (data.times or data.customers):  # these take many times the work, so they come last
        pairs = ws.make("analysis/compare:among", pairs=pairs, differing=differing)
        figures, differing = comparison.guarded(pairs, strata, first.cutoff)
    second = Correction(differing.rows)
    links = ws.make("analysis/compare:changed", differing=differing, cutoff=second.cutoff)
    items = comparison.new_and_gone(counts, asked)

    changed = ws.make("analysis/compare:listed", links=links, figures=figures, items=items)
    named = used(frequent, changed, "antecedent_id", "consequent_id")
    rows = ws.make(
        "analysis/compare:rows",
        changed=changed,
        sides=ws.make("analysis/tables:named", itemsets=named, codes=frequent.coded.codes, labels=data.labels),
        labelled=data.labels,
    )
    view = arrange(
        ws,
        ws.query("db/relations:all", rows=rows),
        [*COLUMNS, *["antecedent_labels", "consequent_labels"] * bool(data.labels)],
        (("of_item", False), ("size", True), ("antecedent", False), ("consequent", False)),
        selection,
        sides.transactions.groups.table,
        (),
    )
    test = f"Of {counted(first.tried, 'pair')} tried, none differs by more than chance explains."
    if differing.rows:
        beyond = f"and {links.rows:,}" if links.rows else "but none"
        test = (
            f"Of {counted(first.tried, 'pair')} tried, {differing.rows:,} differed, {beyond} by more than the items' "
            f"own sales explain (p <= {second.cutoff:.3g})."
        )
    if items.rows:
        test += f" New or gone: {counted(items.rows, 'item')}{', listed after the links' * bool(links.rows)}."
    said = [describe(data, searched(frequent)), _sides_in_words(sides, between), strata.summary, unguarded(data), test]
    return answer(data, "changes", replace(view, compared=(between, sides.values)), *said)


def _sides_in_words(sides: Sides, between: str) -> str:
    (lower, a), (higher, b) = sides.values
    said = f"Side a has {counted(a, 'basket')}, where {between} is {lower}. Side b has {b:,}, where it is {higher}."
    return said + f" Left out: {counted(sides.without_side, 'basket')} with neither." * bool(sides.without_side)
