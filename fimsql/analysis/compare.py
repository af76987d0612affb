"""The links that differ between two sides of the data, and the items that only one side has."""

from __future__ import annotations

from dataclasses import dataclass, replace

from fimsql.analysis.covers import holders
from fimsql.analysis.tables import used
from fimsql.baskets.dataset import Dataset
from fimsql.baskets.notes import note_cancelled
from fimsql.baskets.sides import Sides, take_sides
from fimsql.baskets.stock import Stock
from fimsql.baskets.strata import Split
from fimsql.db.query import WorkTable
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
    #: id, n_a, n_b, total_a, total_b: each itemset's baskets on each side, and all of the side's.
    counts: WorkTable

    def links(self, figures: WorkTable) -> tuple[WorkTable, int, Correction]:
        """The pairs whose link changed; the number that differ in some way; and the correction for those.

        A pair is tried for its count on both sides together, which says nothing of how that is split. So a first step
        can keep the pairs that differ at all, and the second be corrected only for their number.
        """
        ws, screen = self.data.ws, Correction(figures.rows).cutoff
        differing = ws.make("analysis/compare:differing", figures=figures, customers=None, cutoff=screen)
        if differing.rows and (self.data.times or self.data.customers):
            # These take a look at the baskets, so they are only for the pairs that got so far.
            itemsets = used(self.frequent, differing, "id")
            lines = self.frequent.whole.lines(itemsets)
            figures = ws.make("analysis/compare:among", figures=figures, differing=differing)
            if times := self.data.times:
                stock = Stock.of(ws, times, lines, self.sides.baskets)
                shape = {"figures": figures, "lines": lines, "stock": stock}
                missed = ws.make("analysis/compare:missed", **shape)
                figures = ws.make("analysis/compare:on_sale", missed=missed, absent=_ABSENT, **shape)
            customers = self._by_customer(ws.store(itemsets), lines)
            differing = ws.make("analysis/compare:differing", figures=figures, customers=customers, cutoff=screen)
        correction = Correction(differing.rows)
        return (
            ws.make("analysis/compare:changed", differing=differing, cutoff=correction.cutoff),
            differing.rows,
            correction,
        )

    def new_and_gone(self, selection: Selection) -> WorkTable:
        """The items that are all but absent from one side, significantly."""
        ws, frequent = self.data.ws, self.frequent
        wanted = self.data.vocabulary.wanted(selection)
        selected = frequent.select(selection, wanted, among=frequent.exact.complete)
        items = ws.make("analysis/compare:absent", itemsets=selected, counts=self.counts, absent=_ABSENT)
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
        return ws.make("analysis/compare:customers", holders=held, owners=customers.owners, sides=self.sides.baskets)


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

    alike = LikeForLike.of(frequent.whole, frequent.exact.complete, strata)
    counts = ws.make("analysis/compare:counts", counts=alike.counts, totals=[n for _, n in sides.values])
    halves = (ws.make("analysis/compare:side", counts=alike.counts, side=side) for side in (0, 1))
    expected = [replace(alike, counts=half).expect(pairs) for half in halves]
    figures = ws.make("analysis/compare:figures", pairs=pairs, counts=counts, expected=expected, absent=_ABSENT)
    comparison = _Comparison(data, sides, frequent, counts)
    (links, differing, correction), items = comparison.links(figures), comparison.new_and_gone(asked)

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
    test = f"Of {counted(figures.rows, 'pair')} tried, none differs by more than chance explains."
    if differing:
        test = (
            f"Of {counted(figures.rows, 'pair')} tried, {differing:,} differ in some way. For {links.rows:,}, "
            f"the items' own sales do not explain it (p <= {correction.cutoff:.3g})."
        )
    if items.rows:
        test += f" Listed after the links: {counted(items.rows, 'item')} that one side all but lacks."
    said = [describe(data, searched(frequent)), _sides_in_words(sides, between), strata.summary, unguarded(data), test]
    return answer(data, "changes", view, *said)


def _sides_in_words(sides: Sides, between: str) -> str:
    (lower, a), (higher, b) = sides.values
    said = f"Side a has {counted(a, 'basket')}, where {between} is {lower}. Side b has {b:,}, where it is {higher}."
    return said + f" Left out: {counted(sides.without_side, 'basket')} with neither." * bool(sides.without_side)
