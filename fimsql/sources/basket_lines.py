"""The baskets layout: a basket on each line of a file, or on each row of a sheet."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterable, Sequence

from fimsql.db.engines.duckdb import OwnDuckDB
from fimsql.db.workspace import Workspace, WorkTable
from fimsql.errors import EngineError, SourceError
from fimsql.layouts import File
from fimsql.sources import parsing, records
from fimsql.sources.files import Input, open_text, pattern, scratch_file
from fimsql.sources.reading import Relation
from fimsql.sources.records import Record
from fimsql.sources.table import Table
from fimsql.sources.text_table import Scan, regular_csv
from fimsql.sources.workbook import read_sheet

_BLOCK = 2**19
_NUMBERS = re.compile(r"[0-9\s]*")
# A comment, numbered columns, or a line that a blank one sets apart.
_HEADER = re.compile(r"(?i)# |(item|product)[ _]?0?[01]\W|0,1,2,|[^\n]*\w[^\n]*\n[,; \t]*\n")
_QUOTED = re.compile(r'"[^"]*"')
_SPMF_NAME = re.compile(r"@ITEM=\s*([0-9]+)\s*=(.*\S)")
_SPMF_COMMENT = ("#", "%", "@")


def read_baskets(ws: Workspace, inputs: Sequence[Input], file: File) -> Table:
    """A table of basket and item."""
    if inputs[0].kind == "workbook":
        return _typed(ws, _copied(ws, [read_sheet(source, file.sheet)[1][file.skip :] for source in inputs]))
    file = records.follow_hint(inputs[0], file)
    skip = file.skip or 0
    heads = [records.head_lines(source, skip) for source in inputs]
    lines = [line for head in heads for line in head if line.strip()]
    data = [line for line in lines if not line.startswith(_SPMF_COMMENT)]
    numbers = all(map(_NUMBERS.fullmatch, data)) and (bool(data) or any(map(_SPMF_NAME.match, lines)))
    if numbers and not file.delimiter:
        delimiter = " "
    else:
        delimiter = records.given_delimiter(file) or _delimiter(ws, inputs[0], lines)
        if delimiter == " " and not file.delimiter and not inputs[0].has_suffix(".dat"):
            ws.note("Spaces were taken to separate the items. If each line is one item, add `delimiter=comma`.")
    # In FIMI and SPMF files a tab is as good as a space.
    spmf = numbers and delimiter == " "

    if file.skip is None and not spmf and _HEADER.match("".join(heads[0][:5])):
        ws.note(f"The first line, {lines[0].strip()[:60]!r}, was read as a basket. If it is not one, add `skip=1`.")

    if not skip and all(_regular(source, spmf) for source in inputs):
        paths = [pattern(source.path) for source in inputs]
        stage = functools.partial(ws.make, "sources/lines", paths=paths, delimiter=delimiter, spmf=spmf)
        # A failure would abort a caller's transaction, so only our own database tries the quickest way first.
        if numbers and isinstance(ws.engine, OwnDuckDB):
            try:
                return _table(stage(integers=True), "BIGINT")
            except EngineError as error:
                if "not an integer" not in str(error):
                    raise
        return _typed(ws, stage(integers=False))
    read = _spmf_records if spmf else lambda ws, source, skip: records.read_records(source, delimiter, skip)
    return _typed(ws, _copied(ws, [read(ws, source, skip) for source in inputs]))


def _delimiter(ws: Workspace, source: Input, lines: list[str]) -> str:
    bare = [_QUOTED.sub("q", line).strip() for line in lines]
    counts = {mark: sum(mark in line for line in bare) for mark in records.DELIMITERS}
    spaced = sum(" " in line for line in bare)
    if source.has_suffix(".csv", ".tsv"):
        usual = "\t" if source.has_suffix(".tsv") else ","
        return records.list_delimiter(counts, source.name, "delimiter") or (" " if spaced * 2 > len(bare) else usual)
    if spaced > 2 * max(counts.values()):
        if any(counts.values()) and not source.has_suffix(".dat"):
            mark = records.spell(max(counts, key=counts.__getitem__))
            raise SourceError(
                f"The items in {source.name} could be separated by spaces or by {mark}. "
                f"Add `delimiter=space` or `delimiter={mark}`."
            )
        return " "
    return records.list_delimiter(counts, source.name, "delimiter") or ","


def _regular(source: Input, spmf: bool) -> bool:
    """Whether the engine can read the lines whole and split them: no quotes, comments, or lines of odd kinds."""
    odd = (b'"', b"\x01", *((b"#", b"%", b"@") if spmf else ()))
    endings = set()
    with source.path.open("rb") as stream:
        while block := stream.read(_BLOCK) + stream.readline(_BLOCK):
            if any(mark in block for mark in odd) or len(block) == 2 * _BLOCK:
                return False
            if b"\r" in block and not block.count(b"\r") == block.count(b"\r\n") == block.count(b"\n"):
                return False
            endings.add(b"\r" in block)
            try:
                block.isascii() or block.decode()
            except UnicodeError:
                return False
    return len(endings) == 1


def _spmf_records(ws: Workspace, source: Input, skip: int) -> Iterable[Record]:
    with open_text(source) as text:
        names = {match[1]: match[2] for match in map(_SPMF_NAME.match, text) if match}
        text.seek(0)
        comments = 0
        for number, line in enumerate(text, 1):
            if line.startswith(_SPMF_COMMENT):
                comments += 1
            elif number > skip:
                yield number, [names.get(code, code) for code in line.split()]
    if comments:
        ws.note(f"Lines of {source.name} that start with #, % or @ are not baskets: {comments:,}.")


def _copied(ws: Workspace, files: Sequence[Iterable[Record]]) -> WorkTable:
    """By way of a regular CSV file of basket and item."""
    path, basket, longest = scratch_file(ws), 0, 0
    with regular_csv(path, 2) as write:
        for lines in files:
            for _, fields in lines:
                items = [field for field in fields if field.strip()]
                basket += bool(items) or len(fields) > 1
                for item in items or [""] * (len(fields) > 1):
                    longest = max(longest, write((basket, item)))
    return ws.make("sources/line_items", scan=Scan([pattern(path)], 2, line_bytes=max(Scan.line_bytes, 4 * longest)))


def _typed(ws: Workspace, items: WorkTable) -> Table:
    (empty,) = ws.row("sources/empty_lines", items=items)
    if empty:
        ws.note(f"Passed over {empty:,} line{'s' * (empty != 1)} with separators but no items.")
    item, kind = parsing.lossless(ws, items, "item")
    return _table(ws.make("sources/line_rows", items=items, item=item), kind)


def _table(rows: WorkTable, kind: str) -> Table:
    return Table(Relation(rows.name, {"basket": "BIGINT", "item": kind}), stable=True)
