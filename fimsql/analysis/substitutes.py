"""Substitutes: what the same customers buy, but seldom together. No miner of frequent pairs can see them."""

from __future__ import annotations

from fimsql.analysis.links import MIN_ADJUSTED_LIFT
from fimsql.baskets.codes import Coded, encode
from fimsql.baskets.customers import Customers
from fimsql.baskets.dataset import Dataset
from fimsql.baskets.strata import Split, stratify
from fimsql.db.query import WorkTable
from fimsql.mining.basket_lists import radix
from fimsql.mining.budget import commonest_items
from fimsql.mining.significance import Correction
from fimsql.output.order import arrange
from fimsql.output.summary import describe
from fimsql.output.table import Table, answer
from fimsql.spec.budget import Budget
from fimsql.spec.errors import SourceError
from fimsql.spec.selection import Selection
from fimsql.spec.thresholds import Support
from fimsql.spec.wording import counted

COLUMNS = ("item", "substitute", "customers", "count", "expected", "adjusted_lift", "p_value")
#: An item in fewer baskets could hardly fall short significantly.
LEAST = Support(count=20)


def substitutes_of(data: Dataset, selection: Selection, budget: Budget | None) -> Table:
    data = data.without_huge()
    ws, source = data.ws, data.transactions
    customers = Customers.of(source)
    if source.groups.baskets and not customers.owners.rows:
        raise SourceError(f"`customer={data.spec.customer}` is blank in every basket.")
    if budget:
        source = commonest_items(source, budget.items_if_every_pair_is_kept)
    coded, wanted = encode(source), data.vocabulary.wanted(selection)
    split = Split("customer", customers.owners, "customer", max(1, customers.numbers.rows))
    strata = stratify(source, data.spec.within, bool(data.source.attributes), split)
    assert strata.cells

    items = coded.codes.rows
    tried = max(1, min(items * (items - 1) // 2, items * wanted.items.rows if wanted else items**2))
    lines = ws.make("analysis/substitutes:lines", rows=coded.rows, cells=strata.cells)
    pairs = _short_pairs(coded, lines, strata.cells, Correction(tried).cutoff)
    if wanted:
        pairs = ws.make("analysis/substitutes:containing", pairs=pairs, codes=coded.codes, wanted=wanted)
    buyers = ws.make("analysis/substitutes:buyers", lines=lines, pairs=pairs, parts=split.parts)
    rows = ws.make(
        "analysis/substitutes:rows",
        pairs=pairs,
        buyers=buyers,
        of_antecedents=ws.make("analysis/substitutes:of_antecedents", pairs=pairs, buyers=buyers),
        codes=coded.codes,
        labels=data.labels,
    )
    view = arrange(
        ws,
        ws.query("db/relations:all", rows=rows),
        [*COLUMNS, *["item_label", "substitute_label"] * bool(data.labels)],
        (("shortfall", True), ("item", False), ("substitute", False)),
        selection,
        source.groups.table,
        (),
    )
    searched = (
        f"{counted(customers.numbers.rows, 'customer')}. Searched: every pair of the {counted(items, 'item')} in at "
        f"least {counted(source.groups.lowest_min_count, 'row')}."
    )
    said = [describe(data, searched)]
    if anonymous := source.groups.baskets - customers.owners.rows:
        said.append(f"Left out: {counted(anonymous, 'basket')} with no customer.")
    test = f"With {counted(tried, 'pair')} tried, a substitute takes p <= {Correction(tried).cutoff:.3g}."
    return answer(data, "substitutes", view, *said, strata.summary, test + " None does." * (not rows.rows))


def _short_pairs(coded: Coded, lines: WorkTable, cells: WorkTable, cutoff: float) -> WorkTable:
    """The rules from a rarer item to a commoner that count significantly less than is expected."""
    ws, scale = coded.ws, 2 ** (61 - max(20, coded.transactions.groups.baskets.bit_length()))
    by_cell = ws.query("analysis/substitutes:by_cell", lines=lines)
    counts = ws.make("mining/like_for_like:counts", by_cell=by_cell, cells=cells)
    rates = ws.make("analysis/substitutes:rates", counts=counts, scale=scale)
    del counts
    return ws.make(
        "analysis/substitutes:short",
        lines=lines,
        rates=rates,
        moved=ws.make("analysis/substitutes:moved", lines=lines, rates=rates),
        scale=scale,
        radix=radix(coded),
        cutoff=cutoff,
        least=MIN_ADJUSTED_LIFT,
        ancestors=coded.ancestors(),
    )
