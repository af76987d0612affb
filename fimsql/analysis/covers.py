"""The cover of an itemset is the baskets that hold it."""

from __future__ import annotations

from fimsql.db.query import Relation, WorkTable
from fimsql.db.workspace import Workspace


def holders(ws: Workspace, itemsets: Relation, lines: WorkTable) -> Relation:
    """id, basket, from lines of basket and code, whose repeats are passed on. Single items' are not worth storing."""
    lengths = sorted(int(length) for (length,) in ws.fetch("analysis/covers:lengths", itemsets=itemsets)) or [1]
    held = ws.query("analysis/covers:covers", itemsets=itemsets, lines=lines, lengths=lengths)
    return held if lengths == [1] else ws.store(held)
