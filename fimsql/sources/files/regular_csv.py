"""CSV that DuckDB can read strictly, with nothing left to its sniffer."""

from __future__ import annotations

import contextlib
import csv
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from fimsql.db.session import Session
from fimsql.sources.columns import columns_found, folded
from fimsql.sources.files.header import Sheet
from fimsql.sources.files.paths import pattern, scratch_file
from fimsql.sources.files.records import MAX_ROW_BYTES, spell
from fimsql.spec.errors import SourceError
from fimsql.spec.wording import counted

_LINE_BYTES = 2_000_000  # DuckDB's own limit; it is raised only for files that need it, as its buffers grow with it


@dataclass(frozen=True)
class Scan:
    """The arguments of read_csv."""

    paths: list[str]
    width: int
    delimiter: str = ","
    header: bool = True
    line_bytes: int = _LINE_BYTES

    @classmethod
    def of_copy(cls, path: Path, width: int, longest: int) -> Scan:
        return cls([pattern(path)], width, line_bytes=max(_LINE_BYTES, 4 * longest))


@contextlib.contextmanager
def writing(path: Path, width: int) -> Iterator[Callable[[Sequence[object]], int]]:
    """The function given writes a row, and returns its length."""
    with path.open("w", encoding="utf-8", newline="") as target:
        write = csv.writer(target, lineterminator="\n", quoting=csv.QUOTE_ALL).writerow
        write(range(width))
        yield write


def copy(ws: Session, sheets: Sequence[Sheet]) -> Scan:
    """One regular file with the rows of all the sheets, or an error that names the line at fault."""
    path, width, longest = scratch_file(ws), len(sheets[0].titles), 0
    with writing(path, width) as write:
        for sheet in sheets:
            order = _order(sheets[0], sheet)
            for line, fields in sheet.body():
                joined = "".join(fields)
                if len(fields) != len(sheet.titles):
                    if not joined.strip():
                        continue
                    if len(fields) < len(sheet.titles) or "".join(fields[len(sheet.titles) :]).strip():
                        raise _ragged(sheet, line, fields)
                if "\n" in joined:
                    _check_quotes(sheet, line, fields)
                longest = max(longest, write(fields[:width] if order is None else [fields[at] for at in order]))
                if longest > MAX_ROW_BYTES:
                    raise SourceError(f"Line {line:,} of {sheet.name} is over the limit of {MAX_ROW_BYTES >> 20} MB.")
    return Scan.of_copy(path, width, longest)


def unique(titles: Sequence[str]) -> list[str]:
    """Names for SQL, which cannot hold a blank, or two that differ only by case."""
    names: dict[str, str] = {}
    for position, title in enumerate(titles, 1):
        name = title.replace("\0", "") or f"column{position}"
        while folded(name) in names:
            name += f"_{position}"
        names[folded(name)] = name
    return list(names.values())


def _order(first: Sheet, sheet: Sheet) -> list[int] | None:
    """Where the first file's columns are in this one."""
    if sheet.titles == first.titles:
        return None
    places = {folded(column): at for at, column in enumerate(unique(sheet.titles))}
    columns = list(map(folded, unique(first.titles)))
    if set(places) != set(columns):
        raise SourceError(
            f"{first.name} and {sheet.name} have different columns.\n"
            f"{columns_found(first.titles)}\n{columns_found(sheet.titles)}"
        )
    return [places[column] for column in columns]


def _check_quotes(sheet: Sheet, line: int, fields: list[str]) -> None:
    """Refuse a field that runs over lines, if without its quotes each of those would be a row like the first."""

    def shape(row: list[str]) -> tuple[int, str]:
        return len(row), re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "0", row[0].strip()))

    for at, field in enumerate(fields):
        first, *others = (piece.split(sheet.delimiter) for piece in field.split("\n"))
        rows = [fields[:at] + first, *others[:-1], *(last + fields[at + 1 :] for last in others[-1:])]
        if others and len(fields) > 1 and set(map(shape, rows)) == {(len(fields), shape(rows[0])[1])}:
            raise SourceError(
                f"Line {line:,} of {sheet.name} has a stray quote, which swallows the next "
                f'{counted(len(others), "row")}: {field[:60]!r}\nA name with quotes is written "like ""this"" one".'
            )


def _ragged(sheet: Sheet, line: int, fields: list[str]) -> SourceError:
    return SourceError(
        f"Line {line:,} of {sheet.name} has {counted(len(fields), 'field')}, and the "
        f"{'first' if sheet.header == 'none' else 'header'} has {len(sheet.titles):,}: "
        f"{sheet.delimiter.join(fields)[:80]!r}\n"
        f"Mend the line (a name with {spell(sheet.delimiter)} in it needs quotes), or say how to read the file: "
        "`delimiter=`, `skip=` for lines above the header, or `layout=baskets` for a basket on each line."
    )
