"""Strata: the baskets that are alike, in size and in what the user names, and so can be compared."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from fimsql.baskets.transactions import Transactions
from fimsql.db.query import Relation, WorkTable
from fimsql.spec.wording import counted


@dataclass(frozen=True)
class Strata:
    """A basket's stratum goes by its items other than the consequent, so it depends on the rule.

    Its cell does not. Half the cell is the stratum where the basket lacks the consequent. Where it holds it, the
    stratum is the same for an even cell, and the one before for an odd cell.
    """

    #: basket, cell; None where a group's baskets are all one stratum.
    cells: WorkTable | None
    #: Which strata apply, in words.
    summary: str


@dataclass(frozen=True)
class Split:
    """A further way in which baskets must be alike, such as their customer. A basket with no part has no cell."""

    title: str
    #: basket, and in `column` its part: a number from 0.
    baskets: Relation
    column: str
    parts: int


def stratify(transactions: Transactions, within: Sequence[str], attributes: bool, split: Split | None = None) -> Strata:
    """`within` are the user's names for the carried within1, within2, ..."""
    ws, rows = transactions.ws, transactions.own_rows
    sizes = None if attributes else ws.make("baskets/strata:sizes", rows=rows)
    if sizes and not _sizes_vary(transactions, sizes):
        sizes = None
    classes = ws.make("baskets/strata:classes", rows=rows, within=len(within)) if within else None
    if classes and (mixed := int(ws.row("baskets/strata:mixed", classes=classes)[0])):
        ws.note(f"`within=` has several values in {counted(mixed, 'basket')}. Each counts under its lowest.")
    alike = " and ".join(["size"] * bool(sizes) + list(within) + ([split.title] if split else []))
    summary = f"Like for like: baskets are compared with those alike in {alike}." if alike else "Like for like:"
    if not sizes:
        cause = "each row is a record of attributes" if attributes else "sizes hardly vary"
        summary += f" {'Size' if alike else 'size'} makes no strata, since {cause}."
    return Strata(
        ws.make("baskets/strata:cells", sizes=sizes, classes=classes, split=split) if alike else None, summary
    )


def _sizes_vary(transactions: Transactions, sizes: WorkTable) -> bool:
    """Whether their variance is a quarter of what independent items would give: the sum of p (1 - p).

    If not, a basket's number of other items would give away whether it holds the consequent.
    """
    ws = transactions.ws
    variance, sum_of_p = ws.row("baskets/strata:spread", sizes=sizes)
    if 4 * variance >= sum_of_p:
        return bool(variance)
    (sum_of_squares,) = ws.row("baskets/strata:squares", rows=transactions.own_rows, groups=transactions.groups.table)
    return bool(variance and 4 * variance >= sum_of_p - sum_of_squares)
