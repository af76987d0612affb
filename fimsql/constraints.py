"""Items that the user names: to leave out, or to require."""

from __future__ import annotations

from dataclasses import dataclass, replace

from fimsql.db.workspace import Workspace, WorkTable
from fimsql.errors import OptionError, nearest
from fimsql.options import Selection
from fimsql.transactions import Transactions

_SUGGESTED_FROM = 20_000


def unlabelled(ws: Workspace, names: tuple[str, ...], labels: object, items: object) -> tuple[str, ...]:
    """The names, with each label in place of an item replaced by that item, since labels are what people are shown."""
    if not (names and labels):
        return names
    given = ws.load("names", {"name": "VARCHAR"}, [(name,) for name in names])
    found: dict[str, list[str]] = {}
    for name, item in sorted(ws.fetch("labels/lookup", names=given, labels=labels, items=items)):
        found.setdefault(name, []).append(item)
    ws.drop(given)
    for name, codes in found.items():
        if len(codes) > 1:
            raise OptionError(
                f"{name!r} is the label of {len(codes):,} items. Name one, such as {', '.join(codes[:5])}."
            )
    return tuple(found.get(name, [name])[0] for name in names)


@dataclass(frozen=True)
class Wanted:
    """The items behind a selection's `containing`, `antecedent` and `consequent`."""

    items: WorkTable  # item, and 0 or 1 in required, antecedent and consequent
    required: int  # an itemset must hold this many required items,
    consequent: bool  # and, if so, a consequent


@dataclass(frozen=True)
class Vocabulary:
    """Finds the items that names stand for, whatever their type."""

    transactions: Transactions
    ignore_case: bool = False
    #: Attributes and taxonomy levels: as a consequent, each stands for all of its `name=...` items.
    families: tuple[str, ...] = ()
    labels: WorkTable | None = None  # item, label

    def wanted(self, selection: Selection) -> Wanted | None:
        if not selection.constrained:
            return None
        families = {family.casefold(): family for family in self.families}
        antecedent, consequent = self._items(selection.antecedent), self._items(selection.consequent)
        names = [(name, "required", None) for name in self._items(selection.containing) + antecedent]
        roles: list[tuple[str, str, str | None]] = [
            *names,
            *((name, "antecedent", None) for name in antecedent),
            *((name, "consequent", families.get(name.casefold())) for name in consequent),
        ]
        required = {name.lower() if self.ignore_case else name for name, _, _ in names}
        return Wanted(self._find(roles), len(required), bool(selection.consequent))

    def excluding(self, names: tuple[str, ...]) -> Transactions:
        if not names:
            return self.transactions
        items = self._find([(name, "excluded", None) for name in self._items(names)])
        return self.transactions.reading("constraints/exclude", items=items)

    def holding(self, wanted: Wanted) -> Transactions:
        """Only the baskets that can hold a wanted itemset. The groups keep their size and their threshold."""
        source = self.transactions
        return replace(source, rows=source.ws.make("constraints/baskets", rows=source.rows, wanted=wanted))

    def _items(self, names: tuple[str, ...]) -> tuple[str, ...]:
        source = self.transactions
        return unlabelled(source.ws, names, self.labels, source.item_counts) if self.labels else names

    def _find(self, roles: list[tuple[str, str, str | None]]) -> WorkTable:
        ws, counts = self.transactions.ws, self.transactions.item_counts
        rows = [(name, role, family and f"{family}=") for name, role, family in roles]
        names = ws.load("names", {"name": "VARCHAR", "role": "VARCHAR", "prefix": "VARCHAR"}, rows)
        matches = ws.make("constraints/matches", counts=counts, names=names, fold=self.ignore_case)
        for (name,) in ws.fetch("constraints/unmatched", names=names, matches=matches):
            known = [text for (text,) in ws.fetch("constraints/commonest", counts=counts, most=_SUGGESTED_FROM)]
            ws.note(f"No basket holds {name!r}.{nearest(name, [*known, *self.families])}")
        items = ws.make("constraints/roles", matches=matches)
        ws.drop(names, matches)
        return items
