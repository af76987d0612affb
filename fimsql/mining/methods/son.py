"""The method of Savasere, Omiecinski and Navathe (SON).

An itemset that is frequent in all the data is frequent in some chunk of it. So the chunks are mined apart, and all that
they find is then counted in the whole. A batch is as many chunks as fit the memory together.
"""

from __future__ import annotations

from dataclasses import replace
from math import ceil

from fimsql.baskets.codes import Coded, encode
from fimsql.baskets.transactions import Groups, Transactions
from fimsql.db.query import Query, WorkTable
from fimsql.mining import tuning
from fimsql.mining.basket_lists import gather_part
from fimsql.mining.itemsets import Itemsets, too_many
from fimsql.mining.methods.apriori import apriori
from fimsql.mining.recount import count
from fimsql.mining.run import Pass, Run
from fimsql.spec.errors import LimitError
from fimsql.spec.methods import SON, Search


def son(coded: Coded, search: Search, method: SON) -> Run:
    ws = coded.ws
    batches = max(1, ceil(coded.size * tuning.BYTES_PER_ROW / ws.memory)) if ws.memory else 1
    wanted = method.chunks or batches
    chunks = min(wanted, max(1, coded.transactions.groups.lowest_min_count // tuning.LEAST_CHUNK_COUNT))
    run = None
    while chunks > 1 and not run:
        try:
            run = _two_phases(coded, search, chunks, min(batches, chunks))
        except LimitError:
            chunks //= 2
    if chunks < wanted:
        ws.note(f"SON used {chunks:,} of {wanted:,} chunks: in smaller ones, the threshold would let too much through.")
    return run or replace(apriori(coded, search), method="SON", details={"chunks": chunks})


def _two_phases(coded: Coded, search: Search, chunks: int, batches: int) -> Run:
    ws, source = coded.ws, coded.transactions
    groups = Groups.of(
        ws, ws.make("mining/methods/son:groups", rows=source.rows, groups=source.groups.table, chunks=chunks)
    )
    ancestors = coded.ancestors_as_items()
    rows = ws.make("mining/methods/son:rows", rows=coded.rows, codes=coded.codes, chunks=chunks, batches=batches)
    shares = [ws.query("mining/methods/son:batch", rows=rows, batch=batch) for batch in range(batches)]
    passes: list[Pass] = []

    def with_those_of(share: Query, earlier: WorkTable | None) -> WorkTable:
        local = encode(Transactions(ws, share, groups, ancestors=ancestors))
        run = apriori(local, replace(search, condensed=False, only=None))
        passes.extend(run.passes)
        union = ws.make("mining/itemsets:distinct", found=run.itemsets.expansion(local.codes), earlier=earlier)
        if union.rows > search.limit:
            raise too_many(search.limit)
        return union

    candidates = with_those_of(shares[0], None)
    for share in shares[1:]:
        candidates = with_those_of(share, candidates)
    counts = [count(coded, candidates, gather_part(coded, share)) for share in shares]
    frequent = ws.make("mining/methods/son:frequent", counts=counts, codes=coded.codes)
    details = {"batches": batches, "candidates": candidates.rows, "chunks": chunks}
    return Run(Itemsets(ws, frequent, search.max_length, search.limit, expanded=True), tuple(passes), "SON", details)
