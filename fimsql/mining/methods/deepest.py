"""Mines with no threshold given, as deep as a budget allows."""

from __future__ import annotations

from fimsql.baskets.codes import Coded, encode
from fimsql.baskets.transactions import Transactions
from fimsql.mining.budget import lowest_count
from fimsql.mining.levels import apriori
from fimsql.mining.run import Run
from fimsql.spec.errors import LimitError
from fimsql.spec.methods import Budget, Search


def within_budget(transactions: Transactions, search: Search, budget: Budget) -> tuple[Coded, Run]:
    min_count = max(budget.min_count, lowest_count(transactions.ws, transactions.item_counts, budget.items))
    while True:
        coded = encode(transactions.with_min_count(min_count))
        try:
            return coded, apriori(coded, search)
        except LimitError:  # too many pairs even to choose among
            if not coded.codes.rows:
                raise
            min_count *= 2
