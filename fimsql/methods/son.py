"""Savasere, Omiecinski and Navathe: an itemset that is frequent in all the data is frequent in some chunk of it."""

from __future__ import annotations

from dataclasses import replace
from math import ceil

from fimsql.counting.levels import Search, mine
from fimsql.counting.lists import BYTES_PER_ROW, gather_part
from fimsql.counting.recount import count
from fimsql.db.query import WorkTable
from fimsql.encode import Coded, encode
from fimsql.errors import LimitError
from fimsql.itemsets import Itemsets, too_many
from fimsql.options import SON
from fimsql.transactions import Groups, Transactions

# Under this a chunk's threshold lets through nearly every subset of its longer baskets.
_LEAST_CHUNK_NEED = 3


def run(coded: Coded, search: Search, method: SON) -> Itemsets:
    ws = coded.ws
    batches = max(1, ceil(coded.size * BYTES_PER_ROW / ws.engine.memory)) if ws.engine.memory else 1
    wanted = method.chunks or batches
    chunks = min(wanted, max(1, coded.transactions.groups.least_need // _LEAST_CHUNK_NEED))
    found = None
    while chunks > 1 and not found:
        try:
            found = _two_phases(coded, search, chunks, min(batches, chunks))
        except LimitError:
            chunks //= 2
    search.details["chunks"] = chunks
    if chunks < wanted:
        ws.note(f"SON used {chunks:,} of {wanted:,} chunks: in smaller ones, the threshold would let too much through.")
    return Itemsets(ws, found, search.max_length, search.limit, expanded=True) if found else mine(coded, search)


def _two_phases(coded: Coded, search: Search, chunks: int, batches: int) -> WorkTable:
    ws, source = coded.ws, coded.transactions
    groups = Groups.of(ws, ws.make("son/groups", rows=source.rows, groups=source.groups.table, chunks=chunks))
    kin = coded.kin_as_items()
    rows = ws.make("son/rows", rows=coded.rows, codes=coded.codes, chunks=chunks, batches=batches)
    shares = [ws.query("son/batch", rows=rows, batch=batch) for batch in range(batches)]
    candidates = None
    for share in shares:
        local = encode(Transactions(ws, share, groups, kin=kin))
        found = mine(local, replace(search, condensed=False)).expansion(local.codes)
        union = ws.make("itemsets/distinct", found=found, earlier=candidates)
        candidates = union
        if union.rows > search.limit:
            raise too_many(search.limit)
    assert candidates
    counts = []
    for share in shares:
        lists = gather_part(coded, share)
        counts.append(count(coded, candidates, lists))
    frequent = ws.make("recount/frequent", counts=counts, codes=coded.codes)
    search.details.update(batches=batches, candidates=candidates.rows)
    return frequent
