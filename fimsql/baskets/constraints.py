"""Items that the user names: to leave out, or to require."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from fimsql.baskets.labels import unlabelled
from fimsql.baskets.transactions import Transactions
from fimsql.db.engines.base import Row
from fimsql.db.query import WorkTable
from fimsql.spec.errors import OptionError
from fimsql.spec.selection import Selection
from fimsql.spec.wording import nearest

_SUGGESTED_FROM = 20_000


@dataclass(frozen=True)
class Wanted:
    """The items behind a selection's `containing`, `antecedent` and `consequent`."""

    items: WorkTable  # item; 0 or 1 in required, antecedent and consequent; and the names in family and left_family
    required: int  # an itemset must hold this many required items,
    families: int  # an item of each of this many families,
    consequent: bool  # and, if so, a consequent
    #: Those of the families that the antecedent is drawn from.
    left_families: int


@dataclass(frozen=True)
class Vocabulary:
    """Finds the items that names stand for, whatever their type."""

    transactions: Transactions
    ignore_case: bool = False
    #: Attributes and taxonomy levels: each stands for all of its `name=...` items.
    families: tuple[str, ...] = ()
    labels: WorkTable | None = None  # item, label
    #: The names that the file gives its codes.
    aliases: Mapping[str, str] = field(default_factory=dict)

    def wanted(self, selection: Selection) -> Wanted | None:
        if not selection.constrained:
            return None
        left, left_families = self._split(selection.antecedent)
        required, families = self._split(selection.containing + selection.antecedent)
        right, right_families = self._split(selection.consequent)
        for name in set(left) & set(right):
            raise OptionError(f"{name!r} cannot be both an `antecedent=` and a `consequent=`.")
        items = self._find(
            {"required": required, "antecedent": left, "consequent": right},
            {"family": families, "left_family": left_families, "consequent": right_families},
        )
        distinct = {name.lower() if self.ignore_case else name for name in required}
        return Wanted(items, len(distinct), len(families), bool(selection.consequent), len(left_families))

    def excluding(self, names: tuple[str, ...]) -> Transactions:
        if not names:
            return self.transactions
        items, families = self._split(names)
        excluded = self._find({"excluded": items}, {"excluded": families})
        return self.transactions.reading("baskets/constraints:exclude", items=excluded)

    def holding(self, wanted: Wanted) -> Transactions:
        """Only the baskets that can hold a wanted itemset. The groups keep their size and their threshold."""
        source = self.transactions
        return replace(source, rows=source.ws.make("baskets/constraints:baskets", rows=source.rows, wanted=wanted))

    def _split(self, names: tuple[str, ...]) -> tuple[Sequence[str], Sequence[str]]:
        """The items that are named, and the families."""
        source, known = self.transactions, {family.casefold(): family for family in self.families}
        taken = set(self.aliases.values())
        items = tuple(
            name if name in taken else self.aliases.get(name, name) for name in names if name.casefold() not in known
        )
        items = unlabelled(source.ws, items, self.labels, source.item_counts) if self.labels else items
        return items, sorted({known[name.casefold()] for name in names if name.casefold() in known})

    def _find(self, items: Mapping[str, Sequence[str]], families: Mapping[str, Sequence[str]]) -> WorkTable:
        """Both give the names in each role."""
        ws, counts = self.transactions.ws, self.transactions.item_counts
        rows: list[Row] = [(name, role, None) for role, names in items.items() for name in names]
        rows += [(name, role, f"{name}=") for role, names in families.items() for name in names]
        names = ws.load("names", {"name": "VARCHAR", "role": "VARCHAR", "prefix": "VARCHAR"}, rows)
        matches = ws.make("baskets/constraints:matches", counts=counts, names=names, fold=self.ignore_case)
        for (name,) in ws.fetch("baskets/probes:unmatched", names=names, matches=matches):
            known = [text for (text,) in ws.fetch("baskets/probes:commonest", counts=counts, most=_SUGGESTED_FROM)]
            ws.note(f"No basket holds {name!r}.{nearest(name, [*known, *self.families])}")
        return ws.make("baskets/constraints:roles", matches=matches)
