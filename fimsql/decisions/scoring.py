"""`fimsql.score`: rules counted on other data."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from fimsql import dataset
from fimsql.arrange import arrange
from fimsql.counting.recount import count
from fimsql.decisions import fit
from fimsql.decisions.outcome import Outcome
from fimsql.decisions.saved import open_rules
from fimsql.errors import OptionError, counted
from fimsql.layouts import Layout
from fimsql.measures import MEASURES
from fimsql.options import Selection, choice, sort_key
from fimsql.source_spec import SourceSpec
from fimsql.thresholds import Support


def score(
    source: object,
    *,
    rules: object,
    connection: object = None,
    pull: bool = False,
    basket: str | Sequence[str] | None = None,
    item: str | None = None,
    layout: Layout | str | None = None,
    where: str | None = None,
    max_basket_size: int | None = None,
    by: str | Sequence[str] | None = None,
    taxonomy: object = None,
    ignore_case: bool = False,
    sort: str | None = None,
    top: int | None = None,
    memory_limit: str | None = None,
    threads: int | None = None,
) -> Outcome:
    """Every rule with its saved figures, and beside each as `new_...` its figure in `source`, however low.

    Those whose leverage changed most come first. Rules that were mined by segment are counted in their segment.
    """
    spec = SourceSpec.of(locals())
    selection = Selection.of(sort=sort, top=top)
    with dataset.opening(spec) as ws:
        saved = open_rules(ws, rules)
        segments = spec.by or saved.by
        if len(segments) != len(saved.segments):
            raise OptionError(f"`by=` must name as many columns as the rules have segments: {len(saved.segments)}.")
        columns = ["antecedent", "consequent"]
        for figure in ("count", "support", "confidence", "lift", "leverage"):
            columns += [figure] * (figure in saved.figures) + [f"new_{figure}"]
        columns += ["new_antecedent_count", "new_consequent_count"]
        if sort:
            choice(sort_key(sort)[0], "sort", columns)
        data = dataset.read(ws, replace(spec, by=segments), Support())
        saved, baskets = saved.spelled_as(data), data.transactions.groups.baskets
        fit.check(saved.table, data, ignore_case, "Give the `taxonomy=` or the `layout=` that they were mined with.")
        coded, members = saved.code(data.transactions, ignore_case)
        parts = ws.make("score/parts", members=members)
        asked = ws.make("itemsets/distinct", found=parts, earlier=None)
        rows = ws.make(
            "score/figures",
            rules=saved.table,
            members=members,
            parts=parts,
            counts=count(coded, asked),
            groups=data.transactions.groups.table,
            measures=MEASURES,
        )
        # The rules bring their own segments, some of which the data may lack.
        groups = ws.make("score/groups", rows=rows, segments=len(segments))
        if segments and (lacking := ws.row("score/lacking", groups=groups)[0]):
            ws.note(f"The data has no basket in {lacking:,} of the rules' {counted(groups.rows, 'segment')}.")
        view = arrange(
            ws.query,
            ws.query("score/rows", rows=rows, groups=groups, segments=len(segments), columns=columns, saved=saved),
            columns + ["antecedent_labels", "consequent_labels"] * saved.labelled,
            (("change", True), ("new_count", True), ("antecedent", False), ("consequent", False)),
            selection,
            groups,
            saved.segments,
        )
        outcome = Outcome(
            ws, "rules", view.rows, view.titles, view.order, data.inputs | saved.inputs, view.glimpse, not baskets
        )
        outcome.summary = f"Counted on {counted(baskets, 'basket')}."
        return outcome
