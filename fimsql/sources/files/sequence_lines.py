"""Files of sequences: SPMF's, with one on each line, and arulesSequences', with an event on each."""

from __future__ import annotations

import os
import re

from fimsql.db.session import Session
from fimsql.sources.files import records
from fimsql.sources.files.basket_lines import spmf_names
from fimsql.sources.files.line_style import SPMF_COMMENT
from fimsql.sources.files.paths import as_utf8, pattern, unpacked
from fimsql.sources.table import SourceTable
from fimsql.sources.values.text_column import lossless
from fimsql.spec.errors import SourceError
from fimsql.spec.layouts import File

#: Each format's template, and what every line of it matches.
_FORMATS = {
    "sources/files/sequences:spmf": r"(\S+ )*-[12]( SUtility:\d+)?",
    "sources/files/sequences:cspade": r"\d+ \d+ \d+( \S+)+",
}


def open_sequences(ws: Session, source: object) -> SourceTable | None:
    """A table of customer, time and item, if the source is such a file."""
    if not (ws.engine.reads_files and isinstance(source, str | os.PathLike | File)):
        return None
    file = source if isinstance(source, File) else File(source)
    inputs = [as_utf8(ws, each, file.encoding) for each in unpacked(ws, file) if each.kind == "text"]
    head = [" ".join(line.split()) for each in inputs[:1] for line in records.head_lines(each, file.skip or 0)]
    first = next((line for line in head if line and not line.startswith(SPMF_COMMENT)), "")
    template = next((name for name, line in _FORMATS.items() if re.fullmatch(line, first)), None)
    if not template:
        return None
    lines = ws.make("sources/files/sequences:lines", paths=[pattern(each.path) for each in inputs], skip=file.skip or 0)
    for (line,) in ws.fetch(
        "sources/files/sequences:odd", lines=lines, shape=_FORMATS[template], sized="cspade" in template
    ):
        raise SourceError(
            f"{inputs[0].name} starts as a file of sequences, but has a line that is not one: {line[:80]!r}"
        )
    aliases: dict[str, str] = {}
    for each in inputs:
        for code, name in spmf_names(each).items():
            if aliases.setdefault(code, name) != name:
                raise SourceError(f"The item {code} is {aliases[code]!r} in one file, and {name!r} in {each.name}.")
    names = ws.load("names", {"code": "VARCHAR", "name": "VARCHAR"}, list(aliases.items()))
    fields = ws.make(template, lines=lines, names=names)
    item, kind = lossless(ws, fields, "item")
    rows = ws.make(
        "sources/select", source=fields, columns={"customer": "customer", "time": "time", "item": item}, where=None
    )
    return SourceTable(rows, {"customer": "BIGINT", "time": "BIGINT", "item": kind}, stable=True, aliases=aliases)
