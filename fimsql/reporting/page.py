"""Builds each section, and writes the page."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

import jinja2

from fimsql.output import display, files
from fimsql.reporting import wording
from fimsql.reporting.content import Content, Mined
from fimsql.reporting.script_data import script_data
from fimsql.reporting.sections import SECTIONS, header
from fimsql.reporting.strength import WORDS
from fimsql.spec.errors import OptionError, optional
from fimsql.spec.wording import counted

_ASSETS = Path(__file__).with_name("assets")


def destination(path: str | os.PathLike[str], inputs: Iterable[Path]) -> Path:
    """Check, before any work, that a report can be written there."""
    optional("plotly", "report")
    path = Path(path).expanduser()
    files.check_destination(path, inputs)
    if path.suffix.lower() not in (".html", ".htm"):
        raise OptionError(f"A report is a web page, and {path} is not named like one. End its name in .html.")
    return path


def write(mined: Mined, path: Path) -> str:
    """Gives what the page holds, in words."""
    content = Content.of(mined)
    page = _template(content).render(
        header=header.build(content),
        sections={name: section for name, build in SECTIONS.items() if (section := build(content)) is not None},
        script_data=script_data(content),
        plotly=optional("plotly.offline", "report").get_plotlyjs() if content.patterns else "",
    )
    with files.replacing(path) as draft:
        draft.write_text(page, "utf-8", errors="replace")
    rules = display.footer(content.rules_shown, len(mined.rules), "rules").removesuffix(" shown")
    return rules if mined.findings is None else f"{counted(len(content.findings), 'finding')} and {rules}"


def _template(content: Content) -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_ASSETS),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        counted=counted,
        money=wording.money,
        number="{:,.0f}".format,
        percent=wording.percent,
        printable=display.printable,
        times=content.mined.scale.figure,
    )
    environment.globals.update(
        basket=content.basket,
        baskets=f"{content.basket}s",
        estimate=content.mined.result.estimate,
        of_attributes=content.of_attributes,
        segmented=content.segmented,
        strength_words=WORDS,
    )
    return environment.get_template("page.html")
