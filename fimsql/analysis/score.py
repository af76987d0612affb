"""Counts saved rules on other data, and sets their new figures beside the saved ones, to show which still hold."""

from __future__ import annotations

from dataclasses import replace

from fimsql.analysis import fit
from fimsql.analysis.saved_rules import FIGURES, open_rules
from fimsql.baskets import dataset
from fimsql.db.session import Session
from fimsql.mining.recount import count
from fimsql.output.order import arrange
from fimsql.output.table import Table, answer
from fimsql.spec.measures import MEASURES
from fimsql.spec.selection import Selection
from fimsql.spec.source import SourceSpec
from fimsql.spec.thresholds import Support
from fimsql.spec.wording import counted


def rescore(ws: Session, spec: SourceSpec, rules: object, selection: Selection) -> Table:
    saved = open_rules(ws, rules)
    segments = saved.segmented_by(spec.by)
    columns = ["antecedent", "consequent"]
    for figure in FIGURES:
        columns += [figure] * (figure in saved.figures) + [f"new_{figure}"]
    columns += ["new_antecedent_count", "new_consequent_count"]
    selection = selection.sorting(columns)
    data = dataset.read(ws, replace(spec, by=segments), Support())
    saved, baskets = saved.spelled_as(data), data.transactions.groups.baskets
    fit.check(saved.table, data, spec.ignore_case)

    coded, members = saved.code(data.transactions, spec.ignore_case)
    parts = ws.make("analysis/saved_rules:parts", members=members)
    rows = ws.make(
        "analysis/score:figures",
        rules=saved.table,
        members=members,
        parts=parts,
        counts=count(coded, ws.make("mining/itemsets:distinct", found=parts, earlier=None)),
        groups=data.transactions.groups.table,
        measures=MEASURES,
    )
    # The rules bring their own segments, some of which the data may lack.
    groups = ws.make("analysis/score:groups", rows=rows, segments=len(segments))
    if segments and (lacking := ws.row("analysis/score:lacking", groups=groups)[0]):
        ws.note(f"The data has no basket in {lacking:,} of the rules' {counted(groups.rows, 'segment')}.")
    view = arrange(
        ws,
        ws.query("analysis/score:rows", rows=rows, groups=groups, segments=len(segments), columns=columns, saved=saved),
        columns + ["antecedent_labels", "consequent_labels"] * saved.labelled,
        (("change", True), ("new_count", True), ("antecedent", False), ("consequent", False)),
        selection,
        groups,
        saved.segments,
    )
    data = replace(data, inputs=data.inputs | saved.inputs)
    return answer(data, "rules", view, f"Counted on {counted(baskets, 'basket')}. {saved.run}".strip())
