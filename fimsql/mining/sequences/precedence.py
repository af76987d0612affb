"""Whether a rule's order is more than chance.

Customers who like two items hold both "a, then c" and "c, then a" more often than their peers do. So a rule is also
compared with what would happen if each customer's events were shuffled: does its antecedent's last itemset come before
the consequent more often than that?

It does, for no better reason, when the consequent was launched later. So the order must also show in the time when both
sides were on sale, unless that time is too short to tell.
"""

from __future__ import annotations

from fimsql.db.query import Relation, WorkTable
from fimsql.mining.sequences.histories import Histories
from fimsql.mining.sequences.on_sale import lives

#: While both sides were on sale, the order needs only this p-value. It confirms a rule that is significant already.
_CONFIRMING = 0.05
#: That time is too short to tell if its p-value would be larger than this even with every customer in the rule's order.
_TELLING = 0.001


def significant(histories: Histories, nodes: WorkTable, ends: Relation, rules: WorkTable, cutoff: float) -> WorkTable:
    """The rules whose count and order both pass the cutoff. Their `p_value` is the larger of the two."""
    ws = histories.ws
    linked = ws.make("mining/like_for_like:significant", rules=rules, cutoff=cutoff)
    shelves = ws.make("mining/sequences/precedence:shelves", h=histories, lives=lives(histories, nodes, linked))
    itemsets = ws.make("mining/sequences/precedence:last_items", rules=linked, nodes=nodes, shelves=shelves)
    while ws.row("mining/sequences/precedence:unfinished", itemsets=itemsets)[0]:
        itemsets = ws.make("mining/sequences/precedence:widened", itemsets=itemsets, nodes=nodes, shelves=shelves)
    stretches = ws.make("mining/sequences/precedence:stretches", itemsets=itemsets, ends=ends)

    def leads(rules: WorkTable, on_sale: bool) -> WorkTable:
        return ws.make(
            "mining/sequences/precedence:leads", rules=rules, stretches=stretches, shelves=shelves, on_sale=on_sale
        )

    ordered = ws.make("mining/sequences/precedence:ordered", rules=linked, leads=leads(linked, False), cutoff=cutoff)
    return ws.make(
        "mining/sequences/precedence:confirmed",
        rules=ordered,
        leads=leads(ordered, True),
        confirming=_CONFIRMING,
        telling=_TELLING,
    )
