"""How many customers would go on from a sequence to an item by chance.

Each event is a *landmark*. Its stratum is its period of the calendar, its place in its history, and the number of items
that may follow it. A customer is compared with all who stood in the same stratum as the end of their antecedent: what
share of those went on to the consequent? No model is fitted.
"""

from __future__ import annotations

from fimsql.db.query import Relation, WorkTable
from fimsql.mining.sequences.histories import Histories

#: The calendar has one period for each so many customers. With fewer than that, the other strata are merged too.
_CUSTOMERS_PER_PERIOD = 100
_MOST_PERIODS = 24


def upcoming(histories: Histories, rules: WorkTable) -> WorkTable:
    """customer, lane, code, bits, beyond. From these the macro `next_event` tells when a consequent is next bought."""
    return histories.ws.make("mining/sequences/landmarks:upcoming", h=histories, rules=rules)


def expect(histories: Histories, ends: Relation, rules: WorkTable) -> WorkTable:
    """The rules (id, antecedent_id, last, a) with the count that is `expected`, and its `variance`."""
    ws, several = histories.ws, histories.later_ends_matter
    windows = ws.make("mining/sequences/landmarks:windows", events=histories.events)
    periods = ws.query(
        "mining/sequences/landmarks:periods", windows=windows, per_period=_CUSTOMERS_PER_PERIOD, most=_MOST_PERIODS
    )
    landmarks = ws.make(
        "mining/sequences/landmarks:landmarks", windows=windows, periods=periods, few=_CUSTOMERS_PER_PERIOD
    )
    rates = ws.make("mining/sequences/landmarks:rates", landmarks=landmarks, upcoming=upcoming(histories, rules))
    standings = ws.make(
        "mining/sequences/landmarks:all_ends" if several else "mining/sequences/landmarks:first_ends",
        ends=ends,
        rules=rules,
        landmarks=landmarks,
        windows=windows,
    )
    return ws.make(
        "mining/sequences/landmarks:expected", rules=rules, standings=standings, rates=rates, several=several
    )
