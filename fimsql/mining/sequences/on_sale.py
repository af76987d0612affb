"""When each item was on sale, as far as its purchases show."""

from __future__ import annotations

from fimsql.db.query import WorkTable
from fimsql.mining.sequences.histories import Histories

#: This share of an item's customers may buy it before it is taken to be on sale, and as many after.
_STRAGGLERS = 0.05


def lives(histories: Histories, nodes: WorkTable, rules: WorkTable) -> WorkTable:
    """code, customers, came, went: for each item of the rules, when it came on sale and went off it."""
    return histories.ws.make("mining/sequences/on_sale", h=histories, nodes=nodes, rules=rules, stragglers=_STRAGGLERS)
