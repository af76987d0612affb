"""Items that the user names: to leave out, or to require."""

from __future__ import annotations

from dataclasses import dataclass, replace

from fimsql.db.workspace import WorkTable
from fimsql.errors import nearest
from fimsql.options import Selection
from fimsql.transactions import Transactions

_SUGGESTED_FROM = 20_000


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

    def wanted(self, selection: Selection) -> Wanted | None:
        if not selection.constrained:
            return None
        families = {family.casefold(): family for family in self.families}
        names = [(name, "required", None) for name in selection.containing + selection.antecedent]
        roles: list[tuple[str, str, str | None]] = [
            *names,
            *((name, "antecedent", None) for name in selection.antecedent),
            *((name, "consequent", families.get(name.casefold())) for name in selection.consequent),
        ]
        required = {name.lower() if self.ignore_case else name for name, _, _ in names}
        return Wanted(self._find(roles), len(required), bool(selection.consequent))

    def excluding(self, names: tuple[str, ...]) -> Transactions:
        if not names:
            return self.transactions
        items = self._find([(name, "excluded", None) for name in names])
        return self.transactions.reading("constraints/exclude", items=items)

    def holding(self, wanted: Wanted) -> Transactions:
        """Only the baskets that can hold a wanted itemset. The groups keep their size and their threshold."""
        source = self.transactions
        return replace(source, rows=source.ws.make("constraints/baskets", rows=source.rows, wanted=wanted))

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
