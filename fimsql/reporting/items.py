"""The items that the page knows: those of its patterns, and the commonest others, so that a search can be answered."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from fimsql.baskets.dataset import Dataset
from fimsql.db.query import WorkTable
from fimsql.output.display import distinct_names, printable
from fimsql.reporting.rows import Rule
from fimsql.reporting.wording import attribute_in_words

MOST_ITEMS = 10_000
#: A rarer item may be one person's, such as a refund that names them. It is in the file only if a pattern shows it.
LEAST_BASKETS = 5


@dataclass(frozen=True)
class Item:
    number: int
    code: str
    name: str
    #: None for an item of a pattern that is not among the commonest.
    baskets: int | None
    #: Whether any rule holds it, on the page or not.
    in_rules: bool


def items_of(data: Dataset, rules: Sequence[Rule], best: WorkTable) -> tuple[dict[str, Item], bool]:
    """By their codes; and whether those are all the items that there are."""
    rows = data.ws.fetch(
        "reporting/page:items", rows=data.transactions.rows, labels=data.labels, best=best, most=MOST_ITEMS
    )
    labels = {str(item): label or item for item, label, baskets, _ in rows if baskets >= LEAST_BASKETS}
    counts = {str(item): (int(baskets), bool(in_rules)) for item, _, baskets, in_rules in rows}
    for rule in rules:
        for side in rule.keys() & {"antecedent", "consequent", "related"}:
            labels.update(zip(map(str, rule[side]), rule.get(f"{side}_labels") or rule[side], strict=True))
    attributes = data.vocabulary.families
    names = distinct_names((code, attribute_in_words(str(label), attributes)) for code, label in labels.items())
    items = {
        code: Item(number, code, printable(name), *counts.get(code, (None, True)))
        for number, (code, name) in enumerate(names.items())
    }
    return items, len(rows) < MOST_ITEMS and counts.keys() <= items.keys()
