"""`fimsql.score`: rules counted on other data."""

from __future__ import annotations

from collections.abc import Sequence

from fimsql import dataset
from fimsql.arrange import arrange
from fimsql.counting.recount import count
from fimsql.decisions import fit
from fimsql.decisions.outcome import Outcome
from fimsql.decisions.saved import open_rules
from fimsql.errors import OptionError
from fimsql.layouts import Layout
from fimsql.measures import MEASURES
from fimsql.options import Selection, choice, sort_key, texts
from fimsql.sources import Reading
from fimsql.summary import counted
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
    selection = Selection.of(sort=sort, top=top)
    with dataset.opening(connection, source, pull, memory_limit, threads) as ws:
        saved = open_rules(ws, rules)
        segments = texts(by) or saved.segments
        if len(segments) != len(saved.segments):
            raise OptionError(f"`by=` must name as many columns as the rules have segments: {len(saved.segments)}.")
        columns = ["antecedent", "consequent"]
        for figure in ("count", "support", "confidence", "lift", "leverage"):
            columns += [figure] * (figure in saved.figures) + [f"new_{figure}"]
        columns += ["new_antecedent_count", "new_consequent_count"]
        if sort:
            choice(sort_key(sort)[0], "sort", columns)
        reading = Reading(layout, texts(basket), item, where, segments, ignore_case)
        data = dataset.read(ws, source, reading, Support(), connection=connection, taxonomy=taxonomy)

        fit.check(
            saved.table,
            data.transactions,
            ignore_case,
            "Give the `taxonomy=` or the `layout=` that they were mined with.",
        )
        coded, members = saved.code(data.transactions, ignore_case)
        parts = ws.make("score/parts", members=members)
        asked = ws.make("itemsets/distinct", found=ws.render("all", table=parts), earlier=None)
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
        view = arrange(
            ws.render,
            ws.render("score/rows", rows=rows, groups=groups, segments=len(segments), columns=columns, saved=saved),
            columns + ["antecedent_labels", "consequent_labels"] * saved.labelled,
            (("change", True), ("new_count", True), ("antecedent", False), ("consequent", False)),
            selection,
            groups,
            saved.segments,
        )
        outcome = Outcome(ws, "rules", view.rows, view.titles, view.order, data.inputs + saved.inputs, view.glimpse)
        outcome.summary = f"Counted on {counted(data.transactions.groups.baskets, 'basket')}."
        return outcome
