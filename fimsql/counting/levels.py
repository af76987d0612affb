"""Apriori's loop: one pass per length, until no candidate is left."""

from __future__ import annotations

import logging
from dataclasses import dataclass, field

from fimsql.counting.bitmaps import Bitmaps
from fimsql.counting.counter import Counter, Level
from fimsql.counting.guard import Guard
from fimsql.counting.joins import Joins
from fimsql.db.query import WorkTable
from fimsql.db.workspace import Workspace
from fimsql.encode import Coded
from fimsql.itemsets import Itemsets, too_many

log = logging.getLogger("fimsql")

# A smaller level is not worth copying just to be rid of its words.
_WORTH_SLIMMING = 50_000


@dataclass(frozen=True)
class Pass:
    """One pass over the data. `set_aside` of its frequent itemsets kept their parent's count, and were not extended."""

    length: int
    generated: int
    pruned: int
    frequent: int
    set_aside: int
    seconds: float
    sql: str = field(repr=False)

    def __str__(self) -> str:
        aside = f" ({self.set_aside:,} set aside)" if self.set_aside else ""
        return (
            f"Pass {self.length}: {self.generated:,} generated, {self.pruned:,} pruned, "
            f"{self.frequent:,} frequent{aside}, {self.seconds:.2f} s"
        )


@dataclass(frozen=True)
class Search:
    """How far to mine, and how."""

    limit: int
    max_length: int | None = None
    counting: str = "auto"
    #: Only closed or maximal itemsets are wanted, so the limit is on those counted, not on all they stand for.
    condensed: bool = False
    #: Every pass is added here.
    passes: list[Pass] = field(default_factory=list)
    #: What the method has to say about its run, such as the number of chunks.
    details: dict[str, float] = field(default_factory=dict)


def mine(coded: Coded, search: Search) -> Itemsets:
    """All frequent itemsets of every group."""
    ws = coded.ws
    start = len(ws.statements)
    counter: Counter = Joins(coded) if search.counting == "joins" else Bitmaps(coded)
    proves = not coded.transactions.kin and not (search.condensed and counter.aside)
    guard = Guard(ws, counter, search.limit, search.max_length, proves)
    table, generated, pruned = counter.first(), coded.transactions.item_counts.rows, 0
    levels: list[WorkTable] = []
    aside: list[int] = []  # the lengths at which something was set aside
    found = 0
    while True:
        length = len(levels) + 1
        families = ws.row("guard/families", level=table, aside=counter.aside and length > 1)
        level = Level(length, table, generated, pruned, *map(int, families))
        levels.append(table)
        aside += [length] * (level.live < table.rows)
        start = _report(ws, search, level, start)
        found += table.rows
        if found > search.limit:
            raise too_many(search.limit)
        if not level.candidates or length == search.max_length:
            break
        guard.check_certain(level, found)
        counter.prepare(level)
        guard.check_trial(level, found)
        (table, pruned), generated = counter.extend(level), level.candidates
        if level.table.rows > _WORTH_SLIMMING:
            levels[-1] = ws.make("bitmaps/without_words", level=level.table)
    nodes = ws.make("itemsets/condense", levels=levels, aside=aside)
    return Itemsets(ws, nodes, search.max_length, search.limit)


def _report(ws: Workspace, search: Search, level: Level, start: int) -> int:
    """Record the statements since `start` as this level's pass, and return where the next one starts."""
    statements = ws.statements[start:]
    search.passes.append(
        Pass(
            level.length,
            level.generated,
            level.pruned,
            level.table.rows,
            level.table.rows - level.live,
            sum(statement.seconds for statement in statements),
            "\n\n".join(f"{statement.sql};" for statement in statements),
        )
    )
    log.info("%s", search.passes[-1])
    return len(ws.statements)
