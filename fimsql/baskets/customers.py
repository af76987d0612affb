"""Whose each basket is."""

from __future__ import annotations

from dataclasses import dataclass

from fimsql.baskets.transactions import Transactions
from fimsql.db.query import WorkTable


@dataclass(frozen=True)
class Customers:
    #: customer, group_id, name. They are numbered from 0, and a name has a different number in each group.
    numbers: WorkTable
    #: basket, customer, and when it `started` if a time is carried. A basket with no customer is not there.
    owners: WorkTable

    @classmethod
    def of(cls, transactions: Transactions, every_owner: bool = False) -> Customers:
        """A basket whose rows name several customers belongs to the first.

        With `every_owner`, `owners` is instead basket, customer, place: a row for each of the basket's customers,
        numbered from 1, or one row with a NULL customer if it has none.
        """
        ws, timed = transactions.ws, "time" in transactions.carried and not every_owner
        pairs = ws.make("baskets/customers:pairs", rows=transactions.own_rows, timed=timed)
        numbers = ws.make("baskets/customers:numbers", pairs=pairs)
        owners = "baskets/customers:every_owner" if every_owner else "baskets/customers:owners"
        return cls(numbers, ws.make(owners, pairs=pairs, numbers=numbers, timed=timed))
