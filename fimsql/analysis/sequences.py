"""Builds the table that `sequences` returns. The search itself is in `mining/sequences/`."""

from __future__ import annotations

from dataclasses import replace

from fimsql.baskets.constraints import Wanted
from fimsql.baskets.dataset import Dataset
from fimsql.baskets.transactions import Transactions
from fimsql.db.query import Relation, WorkTable
from fimsql.mining.methods import top
from fimsql.mining.sequences.search import Sequences, frequent_sequences
from fimsql.output.order import arrange
from fimsql.output.summary import at_least, describe, raised
from fimsql.output.table import Table, answer
from fimsql.spec.methods import Search
from fimsql.spec.selection import Selection, sort_key
from fimsql.spec.times import TimeLimits

COLUMNS = ("sequence", "length", "count", "support")


def sequences_of(data: Dataset, limits: TimeLimits, selection: Selection, search: Search, free: bool) -> Table:
    """Find the frequent sequences. If `free`, the user gave no threshold, so one may be chosen to give `top` rows."""
    ws, clock, wanted = data.ws, data.source.clock, data.vocabulary.wanted(selection)
    assert clock
    transactions = _narrowed(data, wanted)
    finding = free and selection.top and (selection.sort is None or sort_key(selection.sort) == ("count", True))
    if finding and selection.top:
        # A sequence is listed after its own prefixes, so one that is longer than this cannot be among the top.
        enough = None if wanted else selection.top + (selection.min_length or 1) - 1
        search = replace(search, max_length=min(filter(None, [search.max_length, enough]), default=None))

        def tally(trial: Transactions) -> WorkTable:
            found = frequent_sequences(trial, clock, limits, search)
            return ws.store(holding(found, found.nodes(), wanted, selection.min_length))

        transactions = top.lower_until(transactions, selection.top, tally)
    found = frequent_sequences(transactions, clock, limits, search)
    groups = data.transactions.groups.table
    rows = ws.query(
        "analysis/sequences:sequences",
        nodes=holding(found, found.nodes(data.labels), wanted, selection.min_length),
        groups=groups,
        labelled=data.labels,
    )
    view = arrange(
        ws,
        rows,
        ["sequence_items", *COLUMNS[1:], *["sequence_labels"] * bool(data.labels)],
        (("count", True), ("length", False), ("sequence", False)),
        selection,
        groups,
        data.source.segments,
    )
    view = replace(view, titles=view.titles | {"sequence_items": "sequence"})
    if data.transactions.groups.baskets and not found.levels.tables[0].rows:
        ws.note("Nothing is frequent. Lower `min_support=` or `min_count=`.")
    how = ", a threshold found for the top sequences" * bool(finding)
    return answer(data, "sequences", view, summary(data, found, limits, how))


def _narrowed(data: Dataset, wanted: Wanted | None) -> Transactions:
    """Only the customers who can hold a wanted sequence."""
    if not wanted:
        return data.transactions
    source = data.transactions
    rows = data.ws.make("baskets/constraints:baskets", rows=source.own_rows, wanted=wanted)
    return replace(data.vocabulary.holding(wanted), own_rows=rows)


def holding(found: Sequences, nodes: WorkTable, wanted: Wanted | None, min_length: int | None = None) -> Relation:
    """The nodes that have the wanted items, and are long enough."""
    if not (wanted or min_length):
        return nodes
    return found.coded.ws.query(
        "analysis/sequences:holding", nodes=nodes, codes=found.coded.codes, wanted=wanted, min_length=min_length
    )


def summary(data: Dataset, found: Sequences, limits: TimeLimits, how: str = "") -> str:
    groups = found.coded.transactions.groups
    threshold = at_least([groups.lowest_min_count, groups.highest_min_count], "customer")
    threshold += how + raised(found.levels.depth)
    words = {"max_gap": "gaps of at most", "min_gap": "gaps of at least", "max_span": "a span of at most"}
    within = " and ".join(f"{words[limit.option]} {limit.written}" for limit in limits.given)
    return describe(data, f"Frequent: {threshold}." + f" With {within}." * bool(within))
