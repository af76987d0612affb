"""Fisher's exact test of each rule, with Bonferroni's correction."""

from __future__ import annotations

from fimsql.db.query import WorkTable
from fimsql.db.workspace import Workspace


def fisher(ws: Workspace, rules: WorkTable, alpha: float, tests: int) -> WorkTable:
    """The rules that are significant, each with its p_value."""
    cutoff = alpha / max(1, tests)
    ws.note(f"With {tests:,} rules tested, significance at {alpha:g} takes p <= {cutoff:.3g}.")
    tables = ws.make("mining/fisher:tables", rules=rules, cutoff=cutoff)
    (terms,) = ws.row("mining/probes:terms", tables=tables)
    return ws.make("mining/fisher:significant", rules=rules, tables=tables, terms=int(terms), cutoff=cutoff)
