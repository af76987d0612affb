"""Sorts the baskets into strata: sets that are alike in size, in period, and in any columns that the user names.

Any two items meet more often in large baskets. Working out what chance would give within each stratum keeps that, and
the like, from passing for a link between the items.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from fimsql.baskets.customers import Customers, too_few_customers
from fimsql.baskets.periods import MOST_PERIODS, Periods, Times, periods_of, short_periods_of
from fimsql.baskets.transactions import Transactions
from fimsql.db.query import Relation, WorkTable
from fimsql.spec.wording import counted, listed


@dataclass(frozen=True)
class Strata:
    """A basket's stratum goes by its items other than the consequent, so it depends on the rule.

    Each basket is therefore given a cell, from which its stratum for any rule follows. See `baskets/_cells.sql`.
    """

    #: basket, cell. None where a group's baskets are all one stratum, so that the plain counts will do.
    cells: WorkTable | None
    #: Which strata apply, in words.
    alike: str
    #: Whose the baskets are, if the tests are to allow for one customer's baskets being alike.
    customers: Customers | None = None
    #: The same strata without periods and customers, if either is in use. A first test in these is much quicker.
    coarse: Strata | None = None
    #: On small data, the strata of shorter periods. They are too small to test in, but show what is only a season.
    finer: Strata | None = None
    #: What a test in them also allows for, in words.
    allowing: str = ""

    @property
    def summary(self) -> str:
        return f"{self.alike} {self.allowing}".rstrip()


@dataclass(frozen=True)
class Split:
    """A further way in which baskets must be alike, such as their customer. A basket with no part has no cell."""

    title: str
    #: basket, and in `column` its part: a number from 0.
    baskets: Relation
    column: str
    parts: int


def stratify(
    transactions: Transactions,
    within: Sequence[str],
    attributes: bool,
    times: Times | None = None,
    customers: Customers | None = None,
    split: Split | None = None,
) -> Strata:
    """Give each basket its cell. `within` holds the user's names for the carried columns within1, within2 and so on."""
    ws, rows = transactions.ws, transactions.own_rows
    sizes = None if attributes else ws.make("baskets/strata:sizes", rows=rows)
    if sizes and not _sizes_vary(transactions, sizes):
        sizes = None
    classes = ws.make("baskets/strata:classes", rows=rows, within=len(within)) if within else None
    periods = periods_of(transactions, times) if times else None
    short_periods = short_periods_of(transactions, times) if times and not split else None

    alike = [*["size"] * bool(sizes), *within, *([split.title] if split else [])]
    alike += [f"period ({periods.name})"] if periods else []
    said = [f"baskets are compared with those alike in {listed(alike)}."] if alike else []
    if not sizes:
        cause = "each row is a record of attributes" if attributes else "sizes hardly vary"
        said.append(f"{'Size' if alike else 'size'} is not taken into account, since {cause}.")
    if classes and (mixed := int(ws.row("baskets/strata:mixed", classes=classes)[0])):
        said.append(f"`within=` has several values in {counted(mixed, 'basket')}. Each counts under its lowest.")
    if times and times.blank:
        said.append(f"The time is blank in {counted(times.blank, 'basket')}, so no season can be told from them.")
    allowing = ""
    if customers:
        allowing = (
            f"The test allows for one customer's baskets being alike. {too_few_customers(transactions, customers)}"
        )

    def cells(periods: Periods | None) -> WorkTable:
        baskets = sizes or ws.query("baskets/strata:baskets", rows=rows)
        shape = {"sized": bool(sizes), "classes": classes, "periods": periods, "split": split}
        return ws.make("baskets/strata:cells", baskets=baskets, period_numbers=MOST_PERIODS + 1, **shape)

    coarse = Strata(cells(None) if sizes or classes or split else None, f"Like for like: {' '.join(said)}")
    finer = Strata(cells(short_periods), coarse.alike) if short_periods else None
    if not (periods or customers):
        return replace(coarse, finer=finer)
    # Even one stratum gets cells, since Fisher's test, which it would get without, cannot allow for customers.
    fine = cells(periods) if periods or not coarse.cells else coarse.cells
    return Strata(fine, coarse.alike, customers, coarse, finer, allowing)


def _sizes_vary(transactions: Transactions, sizes: WorkTable) -> bool:
    """Whether the sizes of the baskets vary enough to make strata.

    Independent items with supports p would give the sizes a variance of the sum of p (1 - p). At least a quarter of
    that is required. If sizes are nearly fixed, a basket's number of other items gives away whether it holds the
    consequent, and no link could be seen.
    """
    ws = transactions.ws
    variance, sum_of_p = ws.row("baskets/strata:spread", sizes=sizes)
    if 4 * variance >= sum_of_p:
        return bool(variance)
    (sum_of_squares,) = ws.row("baskets/strata:squares", rows=transactions.own_rows, groups=transactions.groups.table)
    return bool(variance and 4 * variance >= sum_of_p - sum_of_squares)
