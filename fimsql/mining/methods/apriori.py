"""Apriori on baskets: chooses a counting plan, and runs it in the level loop."""

from __future__ import annotations

from fimsql.baskets.codes import Coded
from fimsql.mining.budget import Thresholds
from fimsql.mining.itemsets import Itemsets
from fimsql.mining.levels import climb
from fimsql.mining.plans import choose
from fimsql.mining.plans.base import Plan
from fimsql.mining.plans.survey import Survey
from fimsql.mining.run import Run
from fimsql.spec.methods import Search


def apriori(coded: Coded, search: Search) -> Run:
    """All frequent itemsets of every group. If `search.only` allows it, a plan may give only the closed or maximal."""
    ws, start = coded.ws, len(coded.ws.statements)
    ws.heading("Pass 1")
    plan = _plan(coded, search)
    groups = coded.transactions.groups.table
    thresholds = Thresholds(ws, search.budget, coded.codes, groups) if search.budget else None
    levels = climb(plan, thresholds, since=start)
    ws.heading("All the itemsets")
    set_aside = [each.length for each in levels.passes if each.set_aside]
    nodes = plan.nodes(levels.tables, set_aside)
    itemsets = Itemsets(ws, nodes, search.max_length, search.limit, bool(plan.only) or not set_aside, search.condensed)
    return Run(itemsets, levels.passes, depth=levels.depth, only=plan.only)


def _plan(coded: Coded, search: Search) -> Plan:
    survey = Survey.of(coded, search)
    if choose(survey.statistics).reads_lists:
        survey = survey.with_lists(coded)
    return choose(survey.statistics)(coded, search, survey)
