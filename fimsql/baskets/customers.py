"""Whose each basket is."""

from __future__ import annotations

from dataclasses import dataclass

from fimsql.baskets.transactions import Transactions
from fimsql.db.query import WorkTable


@dataclass(frozen=True)
class Customers:
    #: customer, group_id, name. They are numbered from 0, and apart in each group.
    numbers: WorkTable
    #: basket, customer, and when it `started` if a time is carried. A basket with no customer is not there.
    owners: WorkTable

    @classmethod
    def of(cls, transactions: Transactions) -> Customers:
        ws, timed = transactions.ws, "time" in transactions.carried
        pairs = ws.make("baskets/customers:pairs", rows=transactions.own_rows, timed=timed)
        numbers = ws.make("baskets/customers:numbers", pairs=pairs)
        return cls(numbers, ws.make("baskets/customers:owners", pairs=pairs, numbers=numbers, timed=timed))
