"""Apriori's loop: one pass for each length, until no candidate is left."""

from __future__ import annotations

import itertools
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from fimsql.baskets.codes import Coded
from fimsql.db.query import WorkTable
from fimsql.db.workspace import Statement
from fimsql.mining import tuning
from fimsql.mining.budget import Depth, Thresholds
from fimsql.mining.guard import Guard
from fimsql.mining.itemsets import Itemsets
from fimsql.mining.plans import choose
from fimsql.mining.plans.base import Level, Passes, Plan, Survey
from fimsql.mining.run import Pass, Run
from fimsql.spec.methods import Search

log = logging.getLogger("fimsql")


@dataclass(frozen=True)
class Levels:
    tables: list[WorkTable]
    passes: tuple[Pass, ...]
    #: Under a budget, the thresholds that they came to.
    depth: Depth | None


def apriori(coded: Coded, search: Search) -> Run:
    """All frequent itemsets of every group; or if the search allows it, perhaps only the closed or maximal ones."""
    ws, chosen = coded.ws, []

    def first_pass() -> tuple[Plan, WorkTable]:
        survey = Survey.of_masks(coded, search)
        if choose(survey.statistics).reads_lists:
            survey = survey.with_lists(coded)
        chosen.append(plan := choose(survey.statistics)(coded, search))
        return plan, plan.first(survey)

    levels, (plan,) = climb(coded, search, first_pass), chosen
    ws.heading("All the itemsets")
    set_aside = [each.length for each in levels.passes if each.set_aside]
    nodes = plan.nodes(levels.tables, set_aside)
    itemsets = Itemsets(ws, nodes, search.max_length, search.limit, bool(plan.only) or not set_aside, search.condensed)
    return Run(itemsets, levels.passes, depth=levels.depth, only=plan.only)


def climb(coded: Coded, search: Search, first_pass: Callable[[], tuple[Passes, WorkTable]]) -> Levels:
    ws, start = coded.ws, len(coded.ws.statements)
    ws.heading("Pass 1")
    plan, table = first_pass()
    thresholds = search.budget and Thresholds(ws, search.budget, coded.codes, coded.transactions.groups.table)
    if thresholds:  # an extension that was set aside would escape the budget
        plan.sets_aside = False
    proves = plan.joins_siblings and not (plan.ancestors or (search.condensed and plan.sets_aside))
    guard = Guard(ws, plan, search.limit, search.max_length, proves, search.condensed)
    generated, pruned, found = coded.transactions.item_counts.rows, 0, 0
    levels: list[WorkTable] = []
    passes: list[Pass] = []
    for length in itertools.count(1):
        kept = table
        if thresholds:
            kept = thresholds.keep(table)
            table = kept if length == search.max_length else thresholds.extend(kept)
            plan.min_count = thresholds.lowest
        plan.sets_aside &= length != search.max_length  # nothing is extended any more
        level = Level(length, table, generated, pruned, *map(int, plan.families(table, length)))
        levels.append(kept)
        passes.append(_record(level, plan, ws.statements[start:]))
        start, found = len(ws.statements), found + (level.live if plan.only else kept.rows)
        if ws.sees_data:
            log.info("%s", passes[-1])
            guard.check_found(found)
        if not level.candidates or length == search.max_length:
            break
        ws.heading(f"Pass {length + 1}")
        guard.check_certain(level, found)
        plan.prepare(level)
        guard.check_trial(level, found)
        (table, pruned), generated = plan.extend(level), level.candidates
        if ws.sees_data and plan.slims and kept.rows > tuning.WORTH_SLIMMING:
            levels[-1] = ws.make("mining/levels:slim", level=kept)
    return Levels(levels, tuple(passes), thresholds.depth if thresholds else None)


def _record(level: Level, plan: Passes, statements: Sequence[Statement]) -> Pass:
    return Pass(
        level.length,
        level.generated,
        level.pruned,
        level.table.rows,
        level.table.rows - level.live,
        plan.name,
        sum(statement.seconds for statement in statements),
        "\n\n".join(f"{statement.sql};" for statement in statements),
    )
