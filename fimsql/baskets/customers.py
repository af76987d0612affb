"""Works out which customer each basket belongs to, and finds the customers who have implausibly many baskets.

One customer's baskets are alike, so tests of significance must not count them as independent evidence.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from math import ceil

from fimsql.baskets.transactions import Transactions
from fimsql.db.query import Query, WorkTable
from fimsql.spec.wording import counted

#: A customer is left out of a test if they have over 10 times the baskets of the customer at the 95th percentile. They
#: must also have enough to sway the test: over 50 baskets, and over 1% of their group's. Nobody is left out of a
#: group of fewer than 10 customers.
_TIMES_USUAL, _USUAL_QUANTILE, _LEAST_SHARE, _LEAST_BASKETS, _LEAST_CUSTOMERS = 10, 0.95, 0.01, 50, 10
#: Among few customers the 95th percentile may be a second bot, so the fifth heaviest stands for it instead.
_SEVERAL = 5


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


def without_heavy_customers(transactions: Transactions, customers: Customers) -> Transactions:
    """Leave out customers such as a bot or a till's default card, which would distort what is expected of others."""
    ws, known = transactions.ws, customers.numbers.rows
    heavy = ws.make(
        "baskets/customers:heavy",
        customers=customers,
        groups=_crowds(transactions, customers),
        least_customers=_LEAST_CUSTOMERS,
        usual_place=max(2, min(_SEVERAL, known // 4), ceil((1 - _USUAL_QUANTILE) * known)),
        times=_TIMES_USUAL,
        share=_LEAST_SHARE,
        least=_LEAST_BASKETS,
    )
    if not heavy.rows:
        return transactions
    baskets = ws.make("baskets/customers:baskets_of", owners=customers.owners, customers=heavy)
    return replace(transactions.without(baskets), heavy_customers=(heavy.rows, baskets.rows))


def too_few_customers(transactions: Transactions, customers: Customers) -> str:
    """A sentence, if some group has so few that a test which allows for them can show little or nothing."""
    crowds = _crowds(transactions, customers)
    (few,) = transactions.ws.row("baskets/customers:few", groups=crowds, least=_LEAST_CUSTOMERS)
    where = f" in {counted(int(few), 'segment')}" if transactions.groups.table.rows > 1 else ""
    return (
        f"There are fewer than {_LEAST_CUSTOMERS} customers{where}, which is too few to tell a link from their habits. "
        "To go by the baskets alone, leave out `customer=`."
    ) * bool(few)


def _crowds(transactions: Transactions, customers: Customers) -> Query:
    """The groups, each with its number of `customers`."""
    return transactions.ws.query("baskets/customers:crowds", groups=transactions.groups.table, customers=customers)
