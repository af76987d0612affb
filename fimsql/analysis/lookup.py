"""Two look-ups that help a user to check a finding: the baskets that hold some items, and items by their name."""

from __future__ import annotations

from dataclasses import replace

from fimsql.baskets.dataset import Dataset
from fimsql.output.order import arrange, key_titles
from fimsql.output.summary import describe
from fimsql.output.table import Table, answer
from fimsql.spec.selection import Selection


def baskets_holding(data: Dataset, selection: Selection) -> Table:
    """A row for each basket that holds the items which the selection names."""
    ws, source, wanted = data.ws, data.transactions, data.vocabulary.wanted(selection)
    assert wanted
    keys = key_titles(data.source.keys)
    rows = ws.make(
        "analysis/lookup:baskets",
        rows=data.vocabulary.holding(wanted).rows,
        wanted=wanted,
        numbers=source.keys,
        keys=keys,
        labels=data.labels,
        carried=source.carried,
    )
    columns = [*keys, *(role for role in ("customer", "value") if role in source.carried), "length", "itemset"]
    view = arrange(
        ws,
        ws.query("db/relations:all", rows=rows),
        columns + ["itemset_labels"] * bool(data.labels),
        tuple((key, False) for key in keys),
        selection,
        source.groups.table,
        data.source.segments,
    )
    summary = describe(data, f"{rows.rows:,} of them hold what was named.")
    return answer(data, "baskets", replace(view, titles=view.titles | keys), summary)


def items_named(data: Dataset, words: list[str], selection: Selection) -> Table:
    """A row for each item that has all of these words in its code or its label."""
    ws, groups = data.ws, data.transactions.groups
    rows = ws.query(
        "analysis/lookup:items",
        counts=data.transactions.item_counts,
        rows=data.transactions.rows,
        labels=data.labels,
        words=ws.load("words", {"word": "VARCHAR"}, [(word,) for word in words]) if words else None,
        baskets=groups.baskets,
    )
    columns = ["item", *["item_label"] * bool(data.labels), "count", "support"]
    view = arrange(ws, rows, columns, (("count", True), ("item", False)), selection, groups.table, ())
    return answer(data, "items", view, describe(data, ""))
