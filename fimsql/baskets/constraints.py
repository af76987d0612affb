"""Finds the items that the user names in `exclude`, `containing`, `antecedent` and `consequent`.

A name may be an item, an item's label, or a *family*. A family is an attribute or a level of the taxonomy, and stands
for all of its items: "colour" stands for colour=red, colour=blue and so on.
"""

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

    #: A row for each named item. The columns required, antecedent and consequent are 0 or 1. The columns family and
    #: left_family name the family that it was found through, if any.
    items: WorkTable
    #: The number of required items. An itemset must hold them all.
    required: int
    #: The number of named families. An itemset must hold an item of each.
    families: int
    #: Whether an itemset must also hold one of the named consequents.
    consequent: bool
    #: How many of those families were named as antecedents.
    left_families: int


@dataclass(frozen=True)
class Vocabulary:
    """Finds the items that names stand for, whatever their type."""

    transactions: Transactions
    ignore_case: bool = False
    #: The names of the attributes and of the taxonomy's levels. Each stands for all of its `name=...` items.
    families: tuple[str, ...] = ()
    labels: WorkTable | None = None  # item, label
    #: The name of each item's code, where the file declares such names.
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
        """Sort the names into items and families. A label or an alias is replaced by its item."""
        source, known = self.transactions, {family.casefold(): family for family in self.families}
        taken = set(self.aliases.values())
        items = tuple(
            name if name in taken else self.aliases.get(name, name) for name in names if name.casefold() not in known
        )
        items = unlabelled(source.ws, items, self.labels, source.item_counts) if self.labels else items
        return items, sorted({known[name.casefold()] for name in names if name.casefold() in known})

    def _find(self, items: Mapping[str, Sequence[str]], families: Mapping[str, Sequence[str]]) -> WorkTable:
        """Look up the names, and note any that no basket holds. Both arguments map a role to the names that have it."""
        ws, counts = self.transactions.ws, self.transactions.item_counts
        rows: list[Row] = [(name, role, None) for role, names in items.items() for name in names]
        rows += [(name, role, f"{name}=") for role, names in families.items() for name in names]
        names = ws.load("names", {"name": "VARCHAR", "role": "VARCHAR", "prefix": "VARCHAR"}, rows)
        matches = ws.make("baskets/constraints:matches", counts=counts, names=names, fold=self.ignore_case)
        for (name,) in ws.fetch("baskets/probes:unmatched", names=names, matches=matches):
            ws.note(f"No basket holds {name!r}.{nearest(name, [*common_names(self.transactions), *self.families])}")
        return ws.make("baskets/constraints:roles", matches=matches)


def common_names(transactions: Transactions) -> list[str]:
    """The items that may be suggested for a mistyped name."""
    rows = transactions.ws.fetch("baskets/probes:commonest", counts=transactions.item_counts, most=_SUGGESTED_FROM)
    return [text for (text,) in rows]
