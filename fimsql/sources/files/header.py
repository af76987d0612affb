"""Finding a table's delimiter and header among the first lines of a file."""

from __future__ import annotations

import itertools
import statistics
import unicodedata
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from fimsql.sources.columns import folded
from fimsql.sources.files import records
from fimsql.sources.files.paths import Input
from fimsql.sources.files.records import Record
from fimsql.sources.files.workbook import read_sheet
from fimsql.sources.sql.fields import may_be_sql
from fimsql.spec.errors import SourceError
from fimsql.spec.layouts import File

MAX_COLUMNS = 20_000
_ORANGE_TYPES = {"d", "discrete", "c", "continuous", "s", "string", "text", "t", "time", "basket"}
_ORANGE_FLAGS = {"", "class", "c", "meta", "m", "ignore", "i", "weight", "w"}


@dataclass(frozen=True)
class Sheet:
    """One file's table."""

    name: str
    titles: list[str]
    #: The first records of data, and all of them.
    sample: list[Record]
    body: Callable[[], Iterable[Record]]
    #: The lines above the header that are not blank, and those below it that only describe the columns.
    passed_over: int = 0
    described: int = 0
    delimiter: str = ","
    #: The file, if the engine can be given it as it is.
    plain: Input | None = None
    #: "none"; "declared" by the format; "certain" from the user's options; or else "assumed".
    header: Literal["none", "declared", "certain", "assumed"] = "assumed"
    #: What the format writes for a blank, and the titles that it declares to be categories.
    blanks: tuple[str, ...] = ()
    nominal: frozenset[str] = frozenset()

    def titles_are_values(self) -> bool:
        """Whether the header looks like one more row of data."""
        rows = [[field.strip() for field in fields] for _, fields in self.sample if _filled(fields)]
        titles, numbered = self.titles, [str(number) for number in range(len(self.titles) + 1)]
        if len(titles) > 2 and titles in (numbered[:-1], numbered[1:]):  # as pandas names columns
            return False
        # Files that were joined repeat the header, but not twice running.
        if any(row == earlier == titles for earlier, row in itertools.pairwise([titles, *rows])):
            return True
        others = [row for row in rows if row != titles]
        recurring = sum(any(row[at : at + 1] == [title] for row in others) for at, title in enumerate(titles) if title)
        ticks = all(title.lower() in ("", "0", "1", "0.0", "1.0", "true", "false", "yes", "no") for title in titles)
        return ticks or 2 * recurring > _filled(titles)


def open_sheet(source: Input, file: File, wanted: Collection[str]) -> Sheet:
    """`wanted` are the names that the user gave, which tell the header from what stands above it."""
    if source.kind == "workbook":
        name, rows = read_sheet(source, file.sheet, _plain(wanted))
        rows = rows[file.skip :]
        return _sheet(name, rows[:200], lambda at: rows[at:], wanted, file)

    file = records.follow_hint(source, file)
    skip = file.skip or 0
    lines = records.head_lines(source, skip)
    given = records.given_delimiter(file)
    heads = {mark: records.split_head(lines, mark, skip) for mark in ([given] if given else records.DELIMITERS)}
    delimiter = max(heads, key=lambda mark: _fit(heads[mark], wanted))
    head = heads[delimiter]

    def body(at: int) -> Iterable[Record]:
        line, _ = head[at - 1] if at else head[0]
        return itertools.islice(records.read_records(source, delimiter, line - 1), bool(at), None)

    sheet = replace(_sheet(source.name, head, body, wanted, file), delimiter=delimiter)
    if is_orange(source, head):
        return replace(sheet, sample=head[3:], body=lambda: body(3), header="declared", blanks=("?", "~"))
    if len(head) > 2 and is_qualtrics(head[2][1]):
        return Sheet(source.name, _titles(source.name, head[0]), head[3:], lambda: body(3), 0, 2, delimiter)
    if _has_row_names(head) and not file.headless:
        titles = ["", *_titles(source.name, head[0])]
        return Sheet(source.name, titles, head[1:], lambda: body(1), delimiter=delimiter, header="certain")
    # DuckDB loses rows in silence when it has to skip quoted line breaks.
    at_top = not skip and _filled(head[0][1]) and not sheet.passed_over and "\n" not in "".join(head[0][1])
    simple = len(delimiter) == 1 and delimiter != " " and delimiter.isascii()
    return replace(sheet, plain=source) if at_top and simple else sheet


def _has_row_names(head: Sequence[Record]) -> bool:
    """Whether the header is one field short, as R writes it above rows that start with their names."""
    header, *rows = (fields for _, fields in head if fields)
    if not (head[0][1] and 1 < _filled(header) == len(header)) or {len(row) for row in rows} != {len(header) + 1}:
        return False
    # Under a title of as many cells, the next line would be a header, which starts with no number.
    numbered = rows[0][0].isdecimal() or len(header) > 2
    return numbered and len({row[0] for row in rows}) == len(rows) and any(row[-1].strip() for row in rows)


def is_qualtrics(cells: Iterable[object]) -> bool:
    """Whether it is the third line of a survey's header. The second has the questions."""
    return any(str(cell).startswith('{"ImportId":') for cell in cells)


def is_orange(source: Input, head: Sequence[Record]) -> bool:
    """Whether it is Orange's table, whose second and third lines give each column's type and role."""
    if len(head) < 3:
        return False
    types, flags = ({field.strip() for field in fields} for _, fields in head[1:3])
    # A list of values also declares a type; and single letters could well be data.
    named = {word for word in types if word and " " not in word}
    sure = source.has_suffix(".tab") or any(len(word) > 6 for word in named)
    return sure and bool(named) and named <= _ORANGE_TYPES and flags <= _ORANGE_FLAGS


def _sheet(
    name: str, head: list[Record], body: Callable[[int], Iterable[Record]], wanted: Collection[str], file: File
) -> Sheet:
    """`body` gives the records from a place in `head` on."""
    at = _header(name, head, wanted, file)
    titles = _titles(name, head[at])
    if file.headless:
        numbered = [f"column{number}" for number in range(1, len(titles) + 1)]
        return Sheet(name, numbered, head[at:], lambda: body(at), header="none")
    certain = file.header or _naming(head, wanted) == at
    sheet = Sheet(name, titles, head[at + 1 :], lambda: body(at + 1), _above(head, at))
    return replace(sheet, header="certain") if certain else sheet


def _fit(head: Sequence[Record], wanted: Collection[str]) -> tuple[bool, float, int, int]:
    """How well a delimiter fits: it shows the wanted columns, and splits the lines alike."""
    widths = [len(fields) for _, fields in head if _filled(fields)] or [0]
    width = max(statistics.multimode(widths))
    alike = widths.count(width) / len(widths) if width > 1 else 0
    return _naming(head, wanted) is not None, alike, width, widths[0]


def _naming(head: Sequence[Record], wanted: Collection[str]) -> int | None:
    """The first line with all of the wanted names; or with some, if the others may be expressions."""
    names, plain = set(map(folded, wanted)), set(map(folded, _plain(wanted)))
    rows = (set(map(folded, fields)) for _, fields in head)
    return next((at for at, row in enumerate(rows) if plain <= row and names & row), None)


def _plain(wanted: Collection[str]) -> list[str]:
    return [name for name in wanted if not may_be_sql(name)]


def _header(name: str, head: Sequence[Record], wanted: Collection[str], file: File) -> int:
    filled = [at for at, (_, fields) in enumerate(head) if _filled(fields)]
    if not filled:
        raise SourceError(f"{name} has no header and no rows{' after the lines skipped' if file.skip else ''}.")
    if file.skip is not None or file.headless:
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
