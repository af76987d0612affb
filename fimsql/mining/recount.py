"""Counts a given family of itemsets."""

from __future__ import annotations

from fimsql.baskets.codes import Coded
from fimsql.db.query import Relation, WorkTable
from fimsql.mining import tuning
from fimsql.mining.basket_lists import BasketLists, gather, radix


def count(coded: Coded, itemsets: WorkTable, lists: BasketLists | None = None) -> WorkTable:
    """`itemsets` (nodes with ascending codes and no perfect extensions) again, each with its count, zeros included.

    The family need not be closed under subsets. `lists` spares gathering them again, or narrows the baskets.
    """
    ws = coded.ws
    lists, columns = lists or gather(coded, itemsets), tuning.RECOUNT_WIDTH
    members = ws.make("mining/recount:members", itemsets=itemsets)
    pairs = ws.make("mining/recount:pairs", members=members)
    words = ws.union(lists.project("mining/basket_lists:words", pairs, least=1, columns=columns))
    return ws.make(
        "mining/recount:counts",
        itemsets=itemsets,
        members=members,
        pair_words=words,
        lines=lists.lines,
        columns=columns,
    )


def count_by_cell(coded: Coded, itemsets: Relation, cells: WorkTable) -> WorkTable:
    """id, cell, n: the same count, split among the baskets' `cells` (basket, cell). Zeros are left out."""
    ws, lists = coded.ws, gather(coded, itemsets)
    members = ws.make("mining/recount:members", itemsets=itemsets)
    pairs, words = ws.make("mining/recount:pairs", members=members), None
    # Words pay where longer itemsets share them, or where few of a basket's pairs are wanted.
    if pairs.rows < tuning.PAIRS_WORTH_LISTING or ws.row("mining/recount:longest", members=members)[0] > 2:
        words = ws.union(lists.project("mining/basket_lists:words", pairs, least=1, cells=cells, columns=1))
    context = {"itemsets": itemsets, "members": members, "pair_words": words, "lists": lists, "cells": cells}
    return ws.make("mining/recount:by_cell", radix=radix(coded), **context)
