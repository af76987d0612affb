"""Gives every basket a bit, once, for the plans on dense data."""

from __future__ import annotations

from math import ceil

from fimsql.baskets.codes import Coded
from fimsql.db.dialect import WORD
from fimsql.db.query import WorkTable
from fimsql.mining import tuning
from fimsql.mining.basket_lists import BasketLists
from fimsql.mining.plans.bitmaps import Words


def pack(coded: Coded, patterns: WorkTable | None = None, lists: BasketLists | None = None) -> tuple[Words, WorkTable]:
    """The items' words and the frequent items, from the distinct baskets or else from the lists of all."""
    ws, codes, largest = coded.ws, coded.codes, coded.transactions.groups.largest
    strings = ws.dialect.bit_strings
    baskets = patterns.rows if patterns else largest
    blocks = max(1, ceil(baskets / (tuning.ROW_OF_STRINGS if strings else tuning.ROW_OF_WORDS)))
    slots = ws.make(
        "mining/plans/packing:slots",
        patterns=patterns,
        lists=lists,
        codes=codes,
        blocks=blocks,
        powers=largest.bit_length(),
    )
    sizes = [(int(weight), int(size)) for weight, size in ws.fetch("mining/probes:weights", slots=slots)]
    word_weights = [weight for weight, size in sizes for _ in range(ceil(size / WORD))]
    weights = [weight for weight, _ in sizes] if strings else word_weights
    words = ws.make(
        "mining/plans/packing:item_strings" if strings else "mining/plans/packing:item_words",
        slots=slots,
        lines=lists and lists.lines,
        codes=codes,
        weights=weights,
        sizes=sizes,
    )
    items = ws.make("mining/plans/packing:items", item_words=words, codes=codes, weights=weights, whole=blocks == 1)
    return Words(weights, len(word_weights), [words] * (blocks > 1)), items
