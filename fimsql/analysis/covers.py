"""Lists the cover of each itemset, which is the set of baskets that hold it.

Mining only counts covers. Recommendations and comparisons need the baskets themselves.
"""

from __future__ import annotations

from fimsql.db.query import Relation, WorkTable
from fimsql.db.workspace import Workspace


def holders(ws: Workspace, itemsets: Relation, lines: WorkTable) -> Relation:
    """Pair each itemset's id with the baskets that hold it.

    `lines` has the columns basket and code, and a row that is repeated there is repeated in the result. If all itemsets
    are single items, the result is one cheap join, so it is not stored.
    """
    lengths = sorted(int(length) for (length,) in ws.fetch("analysis/covers:lengths", itemsets=itemsets)) or [1]
    held = ws.query("analysis/covers:covers", itemsets=itemsets, lines=lines, lengths=lengths)
    return held if lengths == [1] else ws.store(held)
