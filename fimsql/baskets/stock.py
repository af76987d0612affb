"""When an item was not on sale: before its launch, after its end, out of season or out of stock.

The data does not say, so it is told from a run of baskets without the item that is too long to be chance.
"""

from __future__ import annotations

from dataclasses import dataclass

from fimsql.baskets.periods import Times
from fimsql.db.query import Relation, WorkTable
from fimsql.db.workspace import Workspace

#: A run of baskets without the item is a gap if, at its usual rate, the item would have sold this many times. By chance
#: that happens once in 22,000 runs.
_MISSED_SALES = 10
#: It must also hold this share of the baskets, or else every night would be a gap for a popular item.
_LEAST_SHARE = 0.01


@dataclass(frozen=True)
class Stock:
    #: Columns: basket, side, place and total. `place` counts the earlier baskets of its side, and `total` counts all
    #: the baskets of that side that have a time.
    places: WorkTable
    #: code, side, low, high, total: the item was not on sale for the baskets with low <= place < high.
    gaps: WorkTable

    @classmethod
    def of(cls, ws: Workspace, times: Times, lines: Relation, sides: WorkTable | None = None) -> Stock:
        """`lines` are basket, code, without repeats. With `sides`, each side has a time line of its own."""
        places = ws.make("baskets/stock:places", times=times.baskets, sides=sides)
        gaps = ws.make("baskets/stock:gaps", lines=lines, places=places, missed=_MISSED_SALES, share=_LEAST_SHARE)
        return cls(places, gaps)
