"""Checks the target and the sides, and gives the rows that have both."""

from __future__ import annotations

from dataclasses import dataclass
from math import isfinite

from fimsql.analysis.explain.figure import Figure
from fimsql.baskets.sides import two_sides
from fimsql.db.query import Query, Relation, WorkTable
from fimsql.db.session import Session
from fimsql.spec.errors import SourceError
from fimsql.spec.source import SourceSpec

#: This share of the targets is clipped at each end, so that a few huge rows make no slice.
_CLIPPED = 0.01
#: A total's largest rows may be its largest markets, so it is clipped only this many times further out.
_TOTALS_REACH = 3


@dataclass(frozen=True)
class Targets:
    figure: Figure
    #: The rows that count, with target, clipped, on_b and out_of beside their own columns.
    rows: Query
    count: int
    #: The rows that were left out for a blank.
    blank: int
    #: The values of sides a and b, as text.
    sides: tuple[str, ...]
    groups: WorkTable


def read_targets(
    ws: Session, rows: Relation, spec: SourceSpec, total: bool, groups: WorkTable | None = None
) -> Targets:
    """`rows` has the roles that `spec` carries. Baskets come with their `groups`, and a table's rows get them here."""
    shape = {"rows": rows, "spec": spec}
    sides = two_sides(ws, ws.query("analysis/explain/targets:sides", **shape), spec.between) if spec.between else ()
    every, count, low, high, fractions, least_weight, weight = ws.row("analysis/explain/targets:extent", None, **shape)
    if not count:
        roles = f"`target={spec.target}`" + f" or `out_of={spec.out_of}`" * bool(spec.out_of)
        raise SourceError(f"{roles} is blank in every row." if every else "There are no rows to explain.")
    if not (isfinite(low) and isfinite(high)):
        raise SourceError(f"`target={spec.target}` is infinite in some rows. Leave them out with `where=`.")
    if least_weight < 0 or not 0 < weight < float("inf"):
        raise SourceError(f"`out_of={spec.out_of}` must be finite, never negative, and above 0 in some row.")
    kind = "total" if total else "ratio" if spec.out_of else "mean" if fractions else "rate"
    floor, ceiling = low, high
    if kind in ("mean", "total") and low < high:
        floor, ceiling = ws.row("analysis/explain/targets:clips", None, **shape, share=_CLIPPED)
        if total:
            reach = _TOTALS_REACH * max(abs(floor), abs(ceiling))
            floor, ceiling = max(low, -reach), min(high, reach)
    clipped, adjusted = (floor, ceiling) != (low, high), bool(groups) and not total
    figure = Figure(kind, bool(sides), low < 0, floor, ceiling, clipped, adjusted, bool(spec.customer))
    second = ws.make("analysis/explain/targets:second_side", **shape) if sides else None
    counted = ws.query("analysis/explain/targets:counted", **shape, figure=figure, second=second)
    if not groups:
        groups = ws.make("analysis/explain/targets:groups", rows=counted, segments=len(spec.by))
        counted = ws.query("analysis/explain/targets:grouped", rows=counted, groups=groups, segments=len(spec.by))
    return Targets(figure, counted, int(count), int(every - count), tuple(value for value, _ in sides), groups)
