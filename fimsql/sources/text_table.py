"""CSV files and sheets as tables, with no line lost.

DuckDB reads a regular file by itself, strictly and with nothing left to its sniffer. Where it refuses one, Python
either writes a regular copy or names the line at fault.
"""

from __future__ import annotations

import contextlib
import csv
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from fimsql.db.engines.duckdb import OwnDuckDB
from fimsql.db.workspace import Workspace, WorkTable
from fimsql.errors import EngineError, SourceError
from fimsql.layouts import File
from fimsql.sources import parsing
from fimsql.sources.columns import columns_found, folded
from fimsql.sources.files import Input, pattern, scratch_file
from fimsql.sources.header import Sheet, open_sheet
from fimsql.sources.reading import Relation
from fimsql.sources.records import MAX_ROW_BYTES, spell
from fimsql.sources.table import Needs, Table

T = TypeVar("T")
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}|")
_HEADER_CELLS = 8
_LINE_BYTES = 2_000_000  # DuckDB's own limit; it is raised only for files that need it, as its buffers grow with it


@dataclass(frozen=True)
class Scan:
    """The arguments of read_csv."""

    paths: list[str]
    width: int
    delimiter: str = ","
    line_bytes: int = _LINE_BYTES
    #: Places and titles by which to know the header again, where files were joined end to end.
    header: Sequence[tuple[int, str]] = ()


class TextTable(Table):
    file: File

    def __init__(self, ws: Workspace, inputs: Sequence[Input], file: File, wanted: Collection[str] = ()) -> None:
        self._ws = ws
        self._sheets = [open_sheet(source, file, wanted) for source in inputs]
        first = self._sheets[0]
        titles = dict(zip(_unique(first.titles), first.titles, strict=True))
        super().__init__(Relation("", dict.fromkeys(titles, "VARCHAR")), titles=titles, file=file)
        self._index = {column: index for index, column in enumerate(titles)}
        named = [
            (at, title) for at, title in enumerate(first.titles) if title.isprintable() and re.search(r"[^\W\d]", title)
        ]
        self._header = named[:_HEADER_CELLS] if len(named) > 1 else []
        for sheet in self._sheets:
            if sheet.passed_over:
                ws.note(f"Passed over {_count(sheet.passed_over, 'line')} above the header of {sheet.name}.")

    def read(self, needs: Needs) -> Table:
        ws, index = self._ws, self._index
        narrow = sorted({index[column] for column in (*needs.exact, *needs.typed)})
        keep_empty = needs.unticked and self._only_ticks()
        if needs.cells:  # thousands of columns would not fit in memory as a table, so they stream from the file
            scan, (empty, repeated) = self._scanning(lambda scan: (scan, self._count_empty(scan)))
            rows = f"({ws.render('sources/text_rows', scan=scan, narrow=narrow, integers=(), wide=True)})"
        else:
            guessed = [index[column] for column in needs.exact if column not in needs.typed and self._whole(column)]
            staged, integers, empty, repeated = self._scanning(lambda scan: self._stage(scan, narrow, guessed))
            rows = str(staged)
        if repeated:
            ws.note(f"Passed over {_count(repeated, 'more line')} with the header.")
            rows = f"(SELECT * FROM {rows} WHERE NOT repeated)"
        if empty and not keep_empty:
            ws.note(f"Passed over {_count(empty, 'row')} with no values.")
            rows = f"(SELECT * FROM {rows} WHERE NOT empty)"

        table = Table(
            self.relation, not needs.cells, self.titles, self.file, semicolons=self._sheets[0].delimiter == ";"
        )
        select: dict[str, parsing.Typed] = {}
        for column in needs.cells:
            table.exact[column] = hidden = f"fimsql_exact{index[column]}"
            select[hidden] = f"raw{index[column]}", "VARCHAR"
        for column in needs.exact:
            table.exact[column] = hidden = f"fimsql_exact{index[column]}"
            known = not needs.cells and index[column] in integers
            cell = f"cell{index[column]}"
            select[hidden] = (cell, "BIGINT") if known else parsing.lossless(ws, rows, cell)
        for column in needs.typed:
            cell = f"cell{index[column]}"
            textual = column in needs.textual
            select[column] = (
                (cell, "VARCHAR") if textual else parsing.natural(ws, table, rows, cell, self.titles[column])
            )
        sql = ws.render("sources/named", rows=rows, columns={name: sql for name, (sql, _) in select.items()})
        table.relation = Relation(f"({sql})", {name: kind for name, (_, kind) in select.items()})
        return table

    def whole(self) -> Relation:
        """Every column, as a number where that loses nothing."""
        ws, narrow = self._ws, list(self._index.values())
        # The items of saved rules must come back exactly as they were written.
        staged = self._scanning(
            lambda scan: ws.make("sources/text_rows", scan=scan, narrow=narrow, integers=(), wide=False, keep_json=True)
        )
        rows = f"(SELECT * FROM {staged} WHERE NOT (empty OR repeated))"
        select = {
            name: parsing.lossless(ws, rows, f"cell{at}", ("BIGINT", "DOUBLE")) for name, at in self._index.items()
        }
        table = ws.make("sources/named", rows=rows, columns={name: sql for name, (sql, _) in select.items()})
        ws.drop(staged)
        return Relation(table.name, {name: kind for name, (_, kind) in select.items()})

    def _scanning(self, action: Callable[[Scan], T]) -> T:
        first = self._sheets[0]
        alike = all((sheet.titles, sheet.delimiter) == (first.titles, first.delimiter) for sheet in self._sheets)
        paths = [pattern(sheet.plain.path) for sheet in self._sheets if sheet.plain]
        if alike and len(paths) == len(self._sheets):
            scan = Scan(paths, len(first.titles), first.delimiter, header=self._header)
            try:
                if not isinstance(self._ws.engine, OwnDuckDB):  # a failure would abort the caller's transaction
                    with contextlib.closing(OwnDuckDB()) as trial:
                        trial.fetch(self._ws.sql("sources/text_trial", scan=scan))
                return action(scan)
            except EngineError as error:
                if not re.search("CSV|Invalid Input", str(error)):
                    raise
        return action(self._tidy())

    def _stage(self, scan: Scan, narrow: list[int], integers: list[int]) -> tuple[WorkTable, list[int], int, int]:
        """Columns whose first values are integers are stored as such, and read again if a later one is not."""
        staged = self._ws.make("sources/text_rows", scan=scan, narrow=narrow, integers=integers, wide=False)
        empty, repeated, *misfits = self._ws.row("sources/text_counts", rows=staged, integers=integers)
        if not any(misfits):
            return staged, integers, empty, repeated
        self._ws.drop(staged)
        return self._stage(scan, narrow, [at for at, misfit in zip(integers, misfits, strict=True) if not misfit])

    def _count_empty(self, scan: Scan) -> tuple[int, ...]:
        rows = self._ws.render("sources/text_rows", scan=scan, narrow=(), integers=(), wide=False)
        return self._ws.row("sources/text_counts", rows=f"({rows})", integers=())

    def _whole(self, column: str) -> bool:
        at = self._index[column]
        return all(_INTEGER.fullmatch(row[at]) for _, row in self._sheets[0].sample if at < len(row))

    def _only_ticks(self) -> bool:
        """Whether the file marks an absent item by a blank alone."""
        cells = [cell.strip().lower() for _, row in self._sheets[0].sample if any(row) for cell in row]
        return "" in cells and not set(cells) & {"0", "0.0", *parsing.NO}

    def _tidy(self) -> Scan:
        path, width, longest = scratch_file(self._ws), len(self.titles), 0
        with regular_csv(path, width) as write:
            for sheet in self._sheets:
                order = self._order(sheet)
                for line, fields in sheet.body():
                    if len(fields) != len(sheet.titles):
                        if not "".join(fields).strip():
                            continue
                        if len(fields) < len(sheet.titles) or "".join(fields[len(sheet.titles) :]).strip():
                            raise _ragged(sheet, line, fields)
                    longest = max(longest, write(fields[:width] if order is None else [fields[at] for at in order]))
                    if longest > MAX_ROW_BYTES:
                        raise SourceError(
                            f"Line {line:,} of {sheet.name} is over the limit of {MAX_ROW_BYTES >> 20} MB."
                        )
        return Scan([pattern(path)], width, line_bytes=max(_LINE_BYTES, 4 * longest), header=self._header)

    def _order(self, sheet: Sheet) -> list[int] | None:
        """Where the first file's columns are in this one."""
        first = self._sheets[0]
        if sheet.titles == first.titles:
            return None
        places = {folded(column): at for at, column in enumerate(_unique(sheet.titles))}
        if set(places) != set(map(folded, self.titles)):
            raise SourceError(
                f"{first.name} and {sheet.name} have different columns.\n"
                f"{columns_found(first.titles)}\n{columns_found(sheet.titles)}"
            )
        return [places[folded(column)] for column in self.titles]


@contextlib.contextmanager
def regular_csv(path: Path, width: int) -> Iterator[Callable[[Sequence[object]], int]]:
    """Write a file that `Scan` reads. The function given writes a row, and returns its length."""
    with path.open("w", encoding="utf-8", newline="") as target:
        write = csv.writer(target, lineterminator="\n", quoting=csv.QUOTE_ALL).writerow
        write(range(width))
        yield write


def _ragged(sheet: Sheet, line: int, fields: list[str]) -> SourceError:
    return SourceError(
        f"Line {line:,} of {sheet.name} has {_count(len(fields), 'field')}, and the header has {len(sheet.titles):,}: "
        f"{sheet.delimiter.join(fields)[:80]!r}\n"
        f"Mend the line (a name with {spell(sheet.delimiter)} in it needs quotes), or say how to read the file: "
        "`delimiter=`, `skip=` for lines above the header, or `layout=baskets` for a basket on each line."
    )


def _unique(titles: Sequence[str]) -> list[str]:
    names: dict[str, str] = {}
    for position, title in enumerate(titles, 1):
        name = title.replace("\0", "") or f"column{position}"
        while folded(name) in names:
            name += f"_{position}"
        names[folded(name)] = name
    return list(names.values())


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
