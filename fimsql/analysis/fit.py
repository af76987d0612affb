"""Checks that saved rules use the same items as the data to which they are applied.

If the rules were mined with other categories or other bins, every count would be zero, as if the rules had stopped
holding. That is refused, with the option that mends it.
"""

from __future__ import annotations

import math
import re

from fimsql.baskets.dataset import Dataset
from fimsql.baskets.transactions import Transactions
from fimsql.db.query import WorkTable
from fimsql.spec.errors import OptionError

_LOOKED_AT = 2_000
_COLUMN_NAME = re.compile(r"\w[^/?&:;]*\??")
_RANGE = re.compile(r"[(\[](-inf|-?\d+(?:\.\d+)?(?:e[-+]\d+)?),(inf|-?\d+(?:\.\d+)?(?:e[-+]\d+)?)\)")


def check(rules: WorkTable, dataset: Dataset, ignore_case: bool) -> None:
    """Refuse rules with other categories or bins than the data's, and note any other items that it lacks."""
    ws, data = dataset.ws, dataset.transactions
    absent = ws.fetch("analysis/fit:absent", rules=rules, counts=data.item_counts, fold=ignore_case, most=_LOOKED_AT)
    if not absent:
        return
    families = _families([item for item, _, _ in absent])
    # An item such as colour=red suggests an attribute, unless the data's plain items have an equals sign too.
    if families and (dataset.vocabulary.families or not ws.fetch("analysis/fit:equals", counts=data.item_counts)):
        prefixes = ws.load("prefixes", {"prefix": "VARCHAR"}, [(f"{family}=",) for family in families])
        rows = ws.fetch("analysis/fit:family", counts=data.item_counts, prefixes=prefixes, most=_LOOKED_AT)
        present = _families([item for (item,) in rows])
        for family, values in families.items():
            if family not in present and len(values) > 1:
                raise OptionError(
                    f"The rules have items such as {f'{family}={values[0]}'!r}, and the data has no {family}. "
                    "Give the `taxonomy=` or the `layout=` that they were mined with."
                )
            _check_bins(rules, data, family, values, present.get(family, []))
    _, missing, items = absent[0]
    examples = ", ".join(repr(item) for item, _, _ in absent[:3])
    hint = " Is `item=` the column that they were mined on?" if 2 * missing > items else ""
    ws.note(f"No basket holds {missing:,} of the rules' {items:,} items, such as {examples}.{hint}")


def _check_bins(rules: WorkTable, data: Transactions, family: str, absent: list[str], present: list[str]) -> None:
    """Refuse rules whose bins overlap different bins in the data. A bin that is merely empty there is fine."""
    ours = _ranges(present)
    if any(low < end and start < high for low, high in _ranges(absent) for start, end in ours):
        used = _families([item for (item,) in data.ws.fetch("analysis/saved_rules:items", rules=rules)])[family]
        cuts = sorted({cut for bounds in _ranges(used) for cut in bounds if math.isfinite(cut)})
        points = ",".join(repr(cut).removesuffix(".0") for cut in cuts) + "," * (len(cuts) == 1)
        raise OptionError(f"{family} was cut elsewhere for these rules. Add `bin={family}={points}`.")


def _families(items: list[str]) -> dict[str, list[str]]:
    """The values of the items that are written name=value, by their name."""
    families: dict[str, list[str]] = {}
    for family, mark, value in (item.partition("=") for item in items):
        if mark and _COLUMN_NAME.fullmatch(family):
            families.setdefault(family, []).append(value)
    return families


def _ranges(values: list[str]) -> list[tuple[float, float]]:
    return [(float(match[1]), float(match[2])) for match in map(_RANGE.fullmatch, values) if match]
