"""How many customers a sequence's next item would have by chance.

Each item has a *hazard*: among m items that a customer buys, it is one with the chance 1 - exp(-hazard m). What counts
is how many they buy in the events where it may follow, so a long history is expected to hold more of everything.
"""

from __future__ import annotations

from fimsql.baskets.transactions import Transactions
from fimsql.db.query import WorkTable
from fimsql.mining.sequences.gsp import Trail
from fimsql.mining.sequences.search import Sequences

_NEWTON_STEPS = 6


def expect(found: Sequences, trail: Trail, rules: WorkTable, everyone: Transactions) -> WorkTable:
    """The rules (antecedent_id, last, a) with the count that is `expected`, and its `variance`."""
    ws, histories = found.coded.ws, found.histories
    if not trail.openings:
        return ws.make("mining/sequences/chance:none", rules=rules)
    sizes = ws.make("mining/sequences/chance:sizes", rows=everyone.own_rows)
    hazards = ws.make("mining/sequences/chance:guesses", rows=everyone.own_rows, codes=found.coded.codes, sizes=sizes)
    for _ in range(_NEWTON_STEPS):
        hazards = ws.make("mining/sequences/chance:hazards", hazards=hazards, sizes=sizes)
    (largest,) = ws.row("mining/sequences/chance:largest", sizes=sizes)
    planes = range(int(largest or 1).bit_length())
    exposures = ws.make(
        "mining/sequences/chance:exposures",
        openings=ws.query(
            "mining/sequences/chance:by_node",
            tables=trail.openings,
            columns="lane, bits",
            levels=len(found.levels.tables),
        ),
        weights=ws.make("mining/sequences/chance:weights", events=histories.events, planes=planes),
        planes=planes,
        rules=rules,
        h=histories,
    )
    return ws.make("mining/sequences/chance:expected", rules=rules, exposures=exposures, hazards=hazards)
