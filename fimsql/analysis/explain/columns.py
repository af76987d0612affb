"""What whole columns say about the figure: that they restate it, or that their shares moved it."""

from __future__ import annotations

from dataclasses import dataclass

from fimsql.analysis.explain.cells import Cells, TableCells
from fimsql.analysis.explain.figure import SEARCHED
from fimsql.analysis.explain.search import MARGIN, Found, column_table, conditions
from fimsql.sources.layouts.attributes import MANY_VALUES

#: A column restates the target or the side if it leaves at most this share of its variance. The side is given more
#: room, because one week or month may lie on both sides.
_TARGET_LEFT, _SIDE_LEFT = 0.05, 0.1
#: The summary tells of a change of mix that is at least this share of the move.
_WORTH_TELLING = 0.1


@dataclass(frozen=True)
class Mix:
    title: str
    #: The share of the figure's move that the column's shares would have made alone.
    share: float
    #: The condition whose share of the weight changed most, with that share on each side.
    shifted: str
    before: float
    after: float


def restating(cells: TableCells) -> dict[int, str]:
    """The places of the columns that all but restate something, each with "side" or "target"."""
    figure, columns = cells.figure, cells.space.columns
    if figure.of_sums and not figure.between:
        return {}
    histogram = cells.histogram([()], ("n", "y", "yy"))
    found = {}
    for place, side_left, target_left in cells.ws.fetch(
        "analysis/explain/columns:left", histogram=histogram, figure=figure
    ):
        # A few groups whose means lie far apart are an answer. Only another number can be a copy of a number.
        could_copy = figure.kind == "rate" or (figure.kind == "mean" and columns[place].cuts > MANY_VALUES)
        if side_left is not None and side_left <= _SIDE_LEFT:
            found[int(place)] = "side"
        elif could_copy and target_left is not None and target_left <= _TARGET_LEFT:
            found[int(place)] = "target"
    return found


def is_mix(cells: Cells, found: Found) -> bool:
    """Whether the shares of one column, within the slice, made most of the slice's move."""
    if not _can_mix(cells) or found.new_in is not None:
        return False
    mixes = cells.ws.fetch("analysis/explain/columns:mixes", histogram=cells.histogram([found.slice]), target="y")
    return any(share > 0.5 for _, share in mixes)


def change_of_mix(cells: Cells) -> Mix | None:
    """Over the column whose shares explain most of the whole move, among those whose shares changed beyond chance."""
    if not _can_mix(cells):
        return None
    ws, space = cells.ws, cells.space
    histogram = ws.store(cells.histogram([()], (*SEARCHED, "whole")))
    shifts = conditions(cells, histogram, column_table(cells))
    for place, share in ws.fetch("analysis/explain/columns:mixes", histogram=histogram, target="whole"):
        if share < _WORTH_TELLING:
            break
        how, code, before, after, score = ws.row(
            "analysis/explain/columns:largest_shift", conditions=shifts, histogram=histogram, place=place
        )
        if score > space.column_cost(place) + MARGIN:
            (condition,) = space.extended((), int(place), int(how), int(code))
            return Mix(space.columns[place].title, share, cells.words(condition), before, after)
    return None


def _can_mix(cells: Cells) -> bool:
    return isinstance(cells, TableCells) and cells.figure.between and cells.figure.kind != "total"
