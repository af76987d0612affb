"""What comes next: rules from a sequence to one later item, with the wait, and with what chance would give."""

from __future__ import annotations

from dataclasses import dataclass, replace

from fimsql.analysis.sequences import holding, narrowed, summary
from fimsql.baskets.dataset import Dataset
from fimsql.db.query import Query, WorkTable
from fimsql.mining.sequences.chance import expect
from fimsql.mining.sequences.gsp import Trail
from fimsql.mining.sequences.search import Sequences, frequent_sequences
from fimsql.mining.significance import Correction
from fimsql.output.order import Order, View, arrange
from fimsql.output.table import Table, answer
from fimsql.spec.measures import ADJUSTED_MEASURES, MEASURES
from fimsql.spec.methods import Search
from fimsql.spec.selection import RuleOptions, Selection
from fimsql.spec.times import WAITS_IN_DAYS, TimeLimits

_MEASURES = {name: MEASURES[name] for name in ("support", "confidence", "lift")}
_COUNTS = ("count", "antecedent_count", "consequent_count")
COLUMNS = ("antecedent", "consequent", *_COUNTS, *_MEASURES, "median_wait", *ADJUSTED_MEASURES)
_ORDER: Order = (("extra", True), ("count", True), ("antecedent", False), ("consequent", False))


@dataclass(frozen=True)
class Asked:
    limits: TimeLimits
    selection: Selection
    options: RuleOptions
    repeats: bool


def next_items(data: Dataset, asked: Asked, search: Search) -> Table:
    ws, clock, trail, selection = data.ws, data.source.clock, Trail(), asked.selection
    assert clock
    left = data.vocabulary.wanted(Selection(containing=selection.antecedent))
    found = frequent_sequences(narrowed(data, left), clock, asked.limits, search, trail)
    nodes = found.nodes(data.labels)
    whole, right = map(
        data.vocabulary.wanted, (Selection(containing=selection.containing), Selection(consequent=selection.consequent))
    )
    antecedents = holding(found, nodes, left)
    sold = ws.make("analysis/next_items:sold", rows=data.transactions.rows, codes=found.coded.codes)
    rules = ws.make(
        "analysis/next_items:rules",
        nodes=holding(found, nodes, whole, selection.min_length),
        antecedents=antecedents,
        sold=sold,
        consequents=right,
        repeats=asked.repeats,
        options=asked.options,
        measures=MEASURES,
    )
    rules = expect(found, trail, rules, data.transactions)
    if alpha := asked.options.significant:
        tried = int(
            ws.row(
                "analysis/next_items:tried",
                antecedents=antecedents,
                sold=sold,
                longest=search.max_length,
                consequents=right,
            )[0]
        )
        correction = Correction(tried, alpha)
        ws.note(correction.sentence("rules"))
        rules = ws.make("mining/like_for_like:significant", rules=rules, cutoff=correction.cutoff)

    def view(rules: WorkTable, waits: WorkTable | None) -> View:
        rows = ws.query(
            "analysis/next_items:rows",
            rules=rules,
            nodes=nodes,
            codes=found.coded.codes,
            labels=data.labels,
            waits=waits,
            measures=_MEASURES | ADJUSTED_MEASURES,
            tested=alpha,
        )
        columns = ["antecedent_items", *COLUMNS[1:], *["p_value"] * bool(alpha)]
        columns += ["antecedent_labels", "consequent_labels"] * bool(data.labels)
        shown = arrange(ws, rows, columns, _ORDER, selection, data.transactions.groups.table, data.source.segments)
        return replace(shown, titles=shown.titles | {"antecedent_items": "antecedent"})

    # The waits visit every customer behind a rule, so they are found only for those that are shown.
    if selection.top and "wait" not in (selection.sort or "").lower():
        rules = ws.make("analysis/next_items:shown", rules=rules, shown=view(rules, None).rows)
    waits = _waits(found, trail, rules, clock.ticks_per_unit)
    unit = WAITS_IN_DAYS if clock.dated else f"Waits are in the unit of {clock.title}."
    short = not rules.rows and found.levels.depth and found.levels.depth.stopped_short
    none = " No rule was found that deep. Rarer ones were not searched." * bool(short)
    return answer(data, "rules", view(rules, waits), summary(data, found, asked.limits) + none, unit)


def _waits(found: Sequences, trail: Trail, rules: WorkTable, unit: int) -> WorkTable | None:
    if not trail.ends:
        return None
    ws = found.coded.ws
    ends: Query = ws.query(
        "mining/sequences/chance:by_node",
        tables=trail.ends,
        columns="customer, event, lo, hi",
        levels=len(found.levels.tables),
    )
    return ws.make(
        "analysis/next_items:waits",
        rules=rules,
        ends=ends,
        h=found.histories,
        unit=unit,
        radix=found.coded.codes.rows + 1,
    )
