"""Fisher's exact test of each rule."""

from __future__ import annotations

from fimsql.db.query import WorkTable
from fimsql.db.workspace import Workspace


def fisher(ws: Workspace, rules: WorkTable, cutoff: float) -> WorkTable:
    """The rules whose p_value is at most the cutoff, each with it."""
    tables = ws.make("mining/fisher:tables", rules=rules, cutoff=cutoff)
    (terms,) = ws.row("mining/fisher:terms", tables=tables)
    return ws.make("mining/fisher:significant", rules=rules, tables=tables, terms=int(terms), cutoff=cutoff)
