"""Labels are readable names for items, such as "Red mug" for 85123. Results show them, and users may type them."""

from __future__ import annotations

from fimsql.baskets.item_table import ItemTable
from fimsql.baskets.transactions import Transactions
from fimsql.db.query import Relation
from fimsql.db.session import Session
from fimsql.db.workspace import Workspace
from fimsql.sources.sql.expressions import UserSql
from fimsql.sources.sql.fields import Field, field
from fimsql.spec.errors import OptionError, SourceError
from fimsql.spec.source import SourceSpec


def unlabelled(ws: Workspace, names: tuple[str, ...], labels: object, items: object) -> tuple[str, ...]:
    """The names that the user gave, with each label replaced by its item. A label of several items is refused."""
    if not (names and labels):
        return names
    given = ws.load("names", {"name": "VARCHAR"}, [(name,) for name in names])
    found: dict[str, list[str]] = {}
    for name, item in sorted(ws.fetch("baskets/labels:lookup", names=given, labels=labels, items=items)):
        found.setdefault(name, []).append(item)
    for name, codes in found.items():
        if len(codes) > 1:
            raise OptionError(
                f"{name!r} is the label of {len(codes):,} items. Name one, such as {', '.join(codes[:5])}."
            )
    return tuple(found.get(name, [name])[0] for name in names)


def given_labels(transactions: Transactions, names: ItemTable, spec: SourceSpec) -> Relation:
    """Read the labels from the user's table of names, into the columns item and label."""
    if not names.others:
        raise SourceError("`labels=` needs a table with a column of items and a column of names.")
    if not spec.label and len(names.others) > 1:
        raise OptionError(f"Say which column of `labels=` holds the names, with `label=`: {', '.join(names.others)}.")
    ws = transactions.ws
    assert isinstance(ws, Session)  # a script takes no labels
    named = field(names.table, spec.label, "label") if spec.label else Field("label", "", names.others[0])
    if named.column:
        label = ws.dialect.column(named.column)
    else:
        label, _ = UserSql(ws, names.table).expression("label", named.title)
    return ws.query(
        "baskets/labels:given", counts=transactions.item_counts, table=names, label=label, fold=spec.ignore_case
    )
