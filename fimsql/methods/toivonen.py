"""Toivonen: if nothing in the negative border of a sample's itemsets is frequent, nothing beyond it is."""

from __future__ import annotations

import functools
from dataclasses import replace
from math import ceil

from fimsql import bounds
from fimsql.counting.levels import Search, mine
from fimsql.counting.lists import gather
from fimsql.counting.recount import count
from fimsql.db.query import Rows, WorkTable
from fimsql.encode import Coded, encode
from fimsql.errors import LimitError, OptionError
from fimsql.itemsets import Itemsets, too_many
from fimsql.methods.sample import baskets_of, draw
from fimsql.options import Toivonen
from fimsql.thresholds import fraction
from fimsql.transactions import Groups, Transactions

# By default an itemset at the threshold is expected this often in the sample, which lowers it by about a fifth.
_EXPECTED_COUNT = 250


def run(coded: Coded, search: Search, method: Toivonen) -> Itemsets:
    ws = coded.ws
    try:
        if sample := _sample(coded, search, method):
            return Itemsets(ws, _verify(coded, search, sample), search.max_length, search.limit, expanded=True)
    except LimitError:
        ws.note("The lowered threshold let too many itemsets through, so all baskets were mined instead.")
    return mine(coded, search)


def _sample(coded: Coded, search: Search, method: Toivonen) -> Coded | None:
    """A sample whose items are the codes of all the data, with lowered thresholds."""
    ws, source = coded.ws, coded.transactions
    baskets = baskets_of(source)
    groups = {
        grp: (int(size), min(1.0, int(need) / int(size)))
        for grp, size, need in ws.fetch("toivonen/groups", baskets=baskets, groups=source.groups.table)
    }
    if not groups or not coded.codes.rows:
        return None
    largest = max(groups, key=groups.__getitem__)
    support, miss = groups[largest][1], fraction(method.miss_probability, "miss_probability")
    least = bounds.least_sample_size(support, miss, method.bound)
    size = method.sample_size or max(ceil(_EXPECTED_COUNT / support), 4 * least)
    if size < least:
        raise OptionError(
            f"With `sample_size={size}` the lowered threshold is not positive. "
            f"It takes at least `sample_size={least}`, and a few times that works better."
        )
    if not method.sample_size and size >= baskets.rows:
        ws.note(f"A useful sample would have {size:,} baskets, so all {baskets.rows:,} were mined instead.")
        return None

    @functools.cache
    def need(support: float, drawn: int) -> int:
        lowered = bounds.lowered_threshold(support, drawn, miss, method.bound)
        # A segment too small to say anything about is left to the repair rounds.
        return max(1, ceil(lowered * drawn - 1e-6)) if lowered > 0 else drawn + 1

    draws = draw(source, baskets, size, method.seed)
    drawn = {grp: int(n) for grp, n, _ in ws.fetch("toivonen/groups", baskets=draws, groups=source.groups.table)}
    lowered = [(int(grp), n, need(groups[grp][1], n)) for grp, n in drawn.items()]
    table = ws.load("groups", dict.fromkeys(("grp", "baskets", "need"), "BIGINT"), lowered)
    rows = ws.make("sample/rows", draws=draws, rows=coded.rows, item="code", carried=())
    search.details["sample_size"] = size
    if len(groups) == 1:
        search.details["lowered_threshold"] = bounds.lowered_threshold(support, size, miss, method.bound)
    return encode(Transactions(ws, rows, Groups.of(ws, table), kin=coded.kin_as_items()))


def _verify(coded: Coded, search: Search, sample: Coded) -> WorkTable:
    ws = coded.ws
    first = len(search.passes)
    in_sample = mine(sample, replace(search, condensed=False))
    family = ws.make("itemsets/distinct", found=in_sample.expansion(sample.codes), earlier=None)
    border = _border(coded, search, family, family, in_sample.longest)
    short = search.passes[first : first + 2]
    missed_items = coded.transactions.item_counts.rows - short[0].frequent
    border_size = missed_items + sum(step.generated - step.frequent for step in short[1:]) + border.rows

    # Nearly all items and pairs are in the sample or its border. Apriori's own passes count them without listing them.
    items_and_pairs = mine(coded, replace(search, max_length=min(2, search.max_length or 2), condensed=False)).complete
    asked = ws.make("toivonen/asked", family=family, border=border)
    lists = gather(coded)
    counts = [items_and_pairs, count(coded, asked, lists)]
    while True:
        frequent = ws.make("toivonen/frequent", counts=counts, codes=coded.codes)
        counted = ws.union(counts)
        longest = Itemsets(ws, frequent, None, search.limit).longest
        asked = _border(coded, search, frequent, counted, longest)
        if not asked.rows:
            search.details.update(border=border_size, rounds=len(counts) - 1)
            return frequent
        counts.append(count(coded, asked, lists))


def _border(coded: Coded, search: Search, family: WorkTable, known: Rows, longest: int) -> WorkTable:
    """The itemsets of three or more items that are not `known`, though all their subsets are in the family."""
    ws = coded.ws
    longest = max(3, min(longest + 1, search.max_length or longest + 1))
    joined = ws.make(
        "toivonen/joined", family=family, known=known, longest=search.max_length or longest, most=search.limit + 1
    )
    if joined.rows > search.limit:
        raise too_many(search.limit)
    subsets = ws.query("itemsets/subsets", itemsets=joined, within=family, shortest=3, longest=longest)
    border = ws.make("toivonen/border", joined=joined, subsets=subsets)
    return border
