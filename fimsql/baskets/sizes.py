"""Measures the sizes of the baskets, and finds the few huge ones.

The pairs in a basket grow with the square of its size, so a few huge baskets can make most of the work.
"""

from __future__ import annotations

import contextlib
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate

from fimsql.baskets.transactions import Transactions
from fimsql.db.query import Relation
from fimsql.db.workspace import Workspace
from fimsql.spec.errors import LimitError
from fimsql.spec.wording import counted, percent

#: Huge baskets that make more pairs than this would stall a search.
STALLING_PAIRS = 50_000_000


@dataclass(frozen=True)
class Sizes:
    #: The number of baskets of each size, in distinct items.
    baskets: dict[int, int]
    blank_rows: int
    repeated_rows: int

    @classmethod
    def of(cls, transactions: Transactions) -> Sizes:
        rows = [tuple(map(int, row)) for row in transactions.ws.fetch("baskets/probes:sizes", rows=transactions.rows)]
        return cls({size: n for size, n, _, _ in rows}, sum(row[2] for row in rows), sum(row[3] for row in rows))

    @classmethod
    def of_histogram(cls, ws: Workspace, rows: Relation) -> Sizes:
        """From a table with the columns size and baskets."""
        return cls({int(size): int(n) for size, n in ws.fetch("db/relations:all", rows=rows)}, 0, 0)

    def spread(self) -> dict[str, float]:
        ordered = sorted(self.baskets) or [0]
        running = list(accumulate(self.baskets.get(size, 1) for size in ordered))
        median, high = (ordered[bisect_left(running, share * running[-1])] for share in (0.5, 0.99))
        mean = sum(size * n for size, n in self.baskets.items()) / running[-1]
        return {"smallest": ordered[0], "median": median, "mean": mean, "99%": high, "largest": ordered[-1]}

    @property
    def usual(self) -> int:
        """The largest size that is not huge: 20 times the median, and at least 50."""
        return int(max(50, 20 * self.spread()["median"]))

    def pairs(self, above: int = 0) -> int:
        """The number of pairs of items in all the baskets that are larger than `above`."""
        return sum(size * (size - 1) // 2 * n for size, n in self.baskets.items() if size > above)

    def huge(self) -> str | None:
        """A sentence on the baskets that are far larger than most, if there are any."""
        usual = self.usual
        if not (huge := [size for size in self.baskets if size > usual]):
            return None
        return (
            f"{counted(sum(self.baskets[size] for size in huge), 'basket')} of {min(huge):,} items or more make "
            f"{percent(self.pairs(usual) / self.pairs())} of all pairs. `max_basket_size={usual}` leaves them out."
        )


def without_huge(transactions: Transactions, costing: int) -> Transactions:
    """Leave out the baskets that are far larger than most, if together they make more than `costing` pairs."""
    ws = transactions.ws
    # Counting rows is quicker than counting distinct items, and for most data it shows that nothing need go.
    rough = Sizes.of_histogram(ws, ws.query("baskets/probes:row_counts", rows=transactions.own_rows))
    if rough.pairs(rough.usual) <= costing:
        return transactions
    each = ws.make("baskets/strata:sizes", rows=transactions.own_rows)
    sizes = Sizes.of_histogram(ws, ws.query("baskets/probes:histogram", sizes=each))
    if sizes.pairs(sizes.usual) <= costing:
        return transactions
    large = ws.make("baskets/transactions:large", sizes=each, most=sizes.usual)
    return replace(transactions.without(large), too_large=transactions.too_large + large.rows)


@contextlib.contextmanager
def naming_huge_baskets(transactions: Transactions) -> Iterator[None]:
    """If the block exceeds a limit, mention any huge baskets in the error, since they are often the cause."""
    try:
        yield
    except LimitError as error:
        message = "\n".join(filter(None, [error.args[0], Sizes.of(transactions).huge()]))
        raise LimitError(message).advising(*error.remedies) from None
