"""Projection: turns the baskets that hold each of some pairs into the bits of words.

Each first item numbers only its own baskets. The pairs {a, b} and {a, c} therefore use the same bit for the same
basket, and the baskets of {a, b, c} are the bits that are set in the words of both.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from fimsql.db.query import WorkTable, used_up
from fimsql.mining.basket_lists import BasketLists, radix, tail


@dataclass(frozen=True)
class Projection:
    lists: BasketLists
    pairs: WorkTable  # id, parent (the first item), last
    #: A basket may be left out if it holds fewer than this many of a first item's pairs.
    least: int = 1
    #: basket, cell. Each cell's baskets are numbered apart, and so have words of their own.
    cells: WorkTable | None = None
    #: For tracing bits back to baskets. Each slot then names its basket as `holder`, and an item may be paired with
    #: itself. Similar baskets are numbered together, so that an itemset has fewer words to trace.
    traced: bool = False
    #: Nothing reads the lists afterwards, so each shard is dropped once it has been projected.
    uses_up_lists: bool = False

    def words(self, columns: int) -> list[WorkTable]:
        """For each shard: id, parent, last, block, and `columns` words."""
        return [words for _, words in self.slots_and_words(columns)]

    def slots_and_words(self, columns: int, amounts: WorkTable | None = None) -> Iterator[tuple[WorkTable, WorkTable]]:
        """With `amounts` (basket, code, amount), a traced pair has separate words for each amount of its last item."""
        return self._by_shard("mining/projection:words", columns=columns, amounts=amounts)

    def strings(self, sizes: list[int]) -> WorkTable:
        """The pairs, each with all of its baskets as the string of bits w0. The lists must be one shard."""
        ((_, strings),) = self._by_shard("mining/projection:strings", sizes=sizes)
        return strings

    def _by_shard(self, template: str, **shape: object) -> Iterator[tuple[WorkTable, WorkTable]]:
        coded, lists, shards = self.lists.coded, self.lists.shards, len(self.lists.shards)
        ws, context = coded.ws, {"pairs": self.pairs, "cells": self.cells, "traced": self.traced}
        partners = ws.fold("mining/projection:partners", pairs=self.pairs, tail=tail(coded))
        for at, shard in enumerate(used_up(lists) if self.uses_up_lists else lists):
            slots = ws.make("mining/projection:slots", lists=shard, partners=partners, least=self.least, **context)
            context["slots"] = slots
            hits = ws.query("mining/projection:hits", lists=shard, tail=tail(coded), radix=radix(coded), **context)
            yield slots, ws.make(template, hits=hits, shard=at, shards=shards, **context, **shape)
