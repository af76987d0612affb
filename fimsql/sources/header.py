"""Finding a table's delimiter and header among the first lines of a file."""

from __future__ import annotations

import itertools
import statistics
import unicodedata
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass

from fimsql.errors import SourceError
from fimsql.layouts import File
from fimsql.sources import records
from fimsql.sources.columns import folded
from fimsql.sources.files import Input
from fimsql.sources.records import Record
from fimsql.sources.workbook import read_sheet

MAX_COLUMNS = 20_000


@dataclass(frozen=True)
class Sheet:
    """One file's table."""

    name: str
    titles: list[str]
    #: The lines above the header that are not blank.
    passed_over: int
    #: The first records under the header, and all of them.
    sample: list[Record]
    body: Callable[[], Iterable[Record]]
    delimiter: str = ","
    #: The file, if the engine can be given it as it is.
    plain: Input | None = None


def open_sheet(source: Input, file: File, wanted: Collection[str]) -> Sheet:
    """`wanted` are columns that the user named, which tell the header from what stands above it."""
    if source.kind == "text":
        file = records.follow_hint(source, file)
    skip = file.skip or 0
    if source.kind == "workbook":
        name, rows = read_sheet(source, file.sheet, wanted)
        head = rows[skip : skip + 200]
        at = _header(name, head, wanted, file)
        return Sheet(name, _titles(name, head[at]), _above(head, at), head[at + 1 :], lambda: rows[skip + at + 1 :])

    lines = records.head_lines(source, skip)
    given = records.given_delimiter(file)
    heads = {mark: records.split_head(lines, mark, skip) for mark in given or records.DELIMITERS}
    delimiter = max(heads, key=lambda mark: _fit(heads[mark], wanted))
    head = heads[delimiter]
    at = _header(source.name, head, wanted, file)
    line, fields = head[at]
    # DuckDB loses rows in silence when it has to skip quoted line breaks.
    plain = line == 1 and delimiter != " " and delimiter.isascii() and not any("\n" in field for field in fields)
    return Sheet(
        source.name,
        _titles(source.name, head[at]),
        _above(head, at),
        head[at + 1 :],
        lambda: itertools.islice(records.read_records(source, delimiter, line - 1), 1, None),
        delimiter,
        source if plain else None,
    )


def _fit(head: Sequence[Record], wanted: Collection[str]) -> tuple[bool, float, int, int]:
    """How well a delimiter fits: it shows the wanted columns, and splits the lines alike."""
    widths = [len(fields) for _, fields in head if _filled(fields)] or [0]
    width = max(statistics.multimode(widths))
    alike = widths.count(width) / len(widths) if width > 1 else 0
    return _naming(head, wanted) is not None, alike, width, widths[0]


def _naming(head: Sequence[Record], wanted: Collection[str]) -> int | None:
    names = set(map(folded, wanted))
    return next((at for at, (_, fields) in enumerate(head) if names and names <= set(map(folded, fields))), None)


def _header(name: str, head: Sequence[Record], wanted: Collection[str], file: File) -> int:
    filled = [at for at, (_, fields) in enumerate(head) if _filled(fields)]
    if not filled:
        raise SourceError(f"{name} has no header and no rows{' after the lines skipped' if file.skip else ''}.")
    if file.skip is not None:
        return filled[0]
    if (at := _naming(head, wanted)) is not None:
        return at
    # A title or a line of export details has a cell or two, and stops short of the table's last column.
    width = statistics.median_high(_extent(head[at][1]) for at in filled)
    return next(at for at in filled if _filled(head[at][1]) > 2 or _extent(head[at][1]) >= width)


def _titles(name: str, header: Record) -> list[str]:
    if len(header[1]) > MAX_COLUMNS:
        raise SourceError(
            f"{name} has {len(header[1]):,} columns, and the limit is {MAX_COLUMNS:,}. "
            "If it has a basket on each line and no header, add `layout=baskets`."
        )
    return [unicodedata.normalize("NFC", field).replace("\xa0", " ").strip() for field in header[1]]


def _above(head: Sequence[Record], at: int) -> int:
    return sum(_filled(fields) > 0 for _, fields in head[:at])


def _filled(fields: list[str]) -> int:
    return sum(bool(field.strip()) for field in fields)


def _extent(fields: list[str]) -> int:
    return next(at for at in range(len(fields), 0, -1) if fields[at - 1].strip())
