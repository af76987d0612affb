"""Fills the page with a result's first rules, and writes it."""

from __future__ import annotations

import inspect
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import jinja2

from fimsql.output import display, files
from fimsql.output.report import patterns
from fimsql.spec.arguments import texts
from fimsql.spec.errors import OptionError, optional
from fimsql.spec.measures import OPTIONAL_MEASURES
from fimsql.spec.wording import as_flags, counted

if TYPE_CHECKING:
    from fimsql.api.result import Result
    from fimsql.db.engines.base import Row
    from fimsql.output.table import Table

MOST_RULES = 2000
# With very many segments the smallest are left out, so that the others have something to show.
_LEAST_PER_SEGMENT = 10
_SHARINGS = 3
_ASSETS = Path(__file__).with_name("assets")
# The columns that options add: their titles, and what they mean.
_ADDED = {
    "value": ("Value", "What the items on the right of the arrow came to, in the baskets that hold the whole pattern."),
    "customers": ("Customers", "The different customers behind those baskets."),
    "p_value": ("p-value", "How easily chance alone gives a link this strong. Smaller is surer."),
} | {name: (name.replace("_", " ").capitalize(), "") for name in OPTIONAL_MEASURES}


def destination(path: str | os.PathLike[str], inputs: Sequence[Path]) -> Path:
    """Check, before any work, that a report can be written there."""
    optional("plotly", "report")
    path = Path(path).expanduser()
    files.check_destination(path, inputs)
    if path.suffix.lower() not in (".html", ".htm"):
        raise OptionError(f"A report is a web page, and {path} is not named like one. End its name in .html.")
    return path


def write(
    found: Result, rules: Table, path: Path, asked: Mapping[str, Any], mined_with: Mapping[str, Any] | None = None
) -> int:
    """`rules` is `found.rules(**asked)`, and `mined_with` other settings to list. Gives the number of rules shown."""
    files.check_destination(path, rules._inputs.files())
    rows, left_out = _first_rules(found, rules, asked)
    shown, segments = patterns.merged(rules.columns, rows, found.baskets)
    confidence = inspect.signature(found.rules).parameters["min_confidence"].default
    settings = {**(mined_with or {}), "min_confidence": confidence, **asked}
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_ASSETS),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        percent=patterns.percent,
        counted=counted,
        number="{:,}".format,
        printable=display.printable,
        cell=_cell,
        as_flags=as_flags,
    )
    page = environment.get_template("page.html").render(
        found=found,
        total=len(rules),
        included=len(rows),
        patterns=shown,
        segments=segments,
        segments_left_out=left_out,
        added={column: _ADDED[column] for column in rules.columns if column in _ADDED},
        strengths=patterns.STRENGTHS,
        sort=asked.get("sort"),
        top=asked.get("top"),
        settings={name: text for name, value in settings.items() if value is not False and (text := texts(value))},
        plotly=optional("plotly.offline", "report").get_plotlyjs() if shown else "",
    )
    with files.replacing(path) as draft:
        draft.write_text(page, "utf-8", errors="replace")
    return len(rows)


def _first_rules(found: Result, rules: Table, asked: Mapping[str, Any]) -> tuple[list[Row], int]:
    """The rows to show, in equal shares by segment, and the number of segments left out."""
    if len(rules) <= MOST_RULES:
        return rules.fetchall(), 0
    if not (by := patterns.segment_columns(rules.columns)):
        return rules.preview(MOST_RULES), 0
    segments = len(found.rules(**{**asked, "top": 1}))
    share = 0
    rows: list[Row] = []
    # Segments with few rules leave room, which the others then share.
    wanted = max(MOST_RULES // segments, _LEAST_PER_SEGMENT)
    for _ in range(_SHARINGS):
        if (wanted := min(wanted, asked.get("top") or MOST_RULES)) > share:
            share, rows = wanted, found.rules(**{**asked, "top": wanted}).preview(MOST_RULES)
            wanted = share * MOST_RULES // len(rows)
    return rows, segments - len({repr(row[: len(by)]) for row in rows})


def _cell(figure: Any, column: str) -> str:
    return display.cell(column, float(figure) if column == "value" and figure is not None else figure)
