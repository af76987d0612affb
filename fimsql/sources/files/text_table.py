"""CSV files and sheets as tables, with no line lost.

DuckDB reads a regular file by itself. Where it refuses one, Python writes a regular copy or names the line at fault.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from fimsql.db.local import private_session
from fimsql.db.query import Relation
from fimsql.db.session import Session
from fimsql.sources.columns import Typed
from fimsql.sources.files import ids, regular_csv
from fimsql.sources.files.header import Sheet
from fimsql.sources.files.paths import pattern
from fimsql.sources.files.regular_csv import Scan
from fimsql.sources.table import Needs, SourceTable
from fimsql.sources.values.text_column import blanked, lossless
from fimsql.sources.values.words import MARGIN, NO
from fimsql.spec.errors import EngineError, SourceError
from fimsql.spec.layouts import File
from fimsql.spec.wording import counted

T = TypeVar("T")
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}|")
_FIGURES = re.compile(r"[-+\d.,:/ ]+")
_HEADER_CELLS = 8


@dataclass(frozen=True)
class _Scanned:
    rows: Relation
    #: The places of the columns that were stored as integers.
    integers: Sequence[int]
    empty: int
    repeated: int


class _NeedsCopy(Exception):
    """Python must look at these lines."""


class TextTable(SourceTable):
    file: File

    def __init__(self, ws: Session, sheets: Sequence[Sheet], file: File, layout: str | None = None) -> None:
        self._ws, self._sheets, first = ws, sheets, sheets[0]
        titles = dict(zip(regular_csv.unique(first.titles), first.titles, strict=True))
        self._index = {column: at for at, column in enumerate(titles)}
        rows = [fields for _, fields in first.sample if len(fields) >= len(titles)]
        super().__init__(
            "",
            dict.fromkeys(titles, "VARCHAR"),
            titles=titles,
            file=file,
            loose=True,
            all_text=True,
            semicolons=first.delimiter == ";",
            head={column: [row[at] for row in rows] for column, at in self._index.items()},
            nominal={column for column, title in titles.items() if title in first.nominal},
            layout=layout,
        )
        for sheet in sheets:
            if sheet.passed_over:
                ws.note(f"Passed over {counted(sheet.passed_over, 'line')} above the header of {sheet.name}.")
            if sheet.described:
                ws.note(f"Passed over the second and third lines of {sheet.name}, the rest of Qualtrics' header.")

    def read(self, needs: Needs) -> SourceTable:
        ws, index, first = self._ws, self._index, self._sheets[0]
        blanks = (*self.file.blanks, *first.blanks)
        # With no ids, a row of totals is named in the first column.
        key = needs.keys[0] if needs.keys else next(iter(index)) if needs.cells and not needs.unticked else None
        guessed = [column for column in needs.exact if column not in needs.computed and not (needs.cells or blanks)]
        scanned = self._scan(
            needs,
            narrow=sorted({index[column] for column in (*needs.exact, *needs.computed, *filter(None, [key]))}),
            integers=[index[column] for column in guessed if all(map(_INTEGER.fullmatch, self.head[column]))],
        )
        keep_empty = first.header == "declared" or (needs.unticked and self._only_ticks())
        if scanned.repeated:
            ws.note(f"Passed over {counted(scanned.repeated, 'more line')} with the header.")
        if scanned.empty and not keep_empty:
            ws.note(f"Passed over {counted(scanned.empty, 'row')} with no values.")
        kept = ["NOT repeated"] * bool(scanned.repeated) + ["NOT empty"] * bool(scanned.empty and not keep_empty)
        rows: Relation = ws.query("sources/select", source=scanned.rows, columns={"": "*"}, where=" AND ".join(kept))

        cells = {column: blanked(ws, f"cell{at}", blanks) for column, at in index.items()}
        typed: dict[str, Typed] = {
            column: (cells[column], "BIGINT") for column in needs.exact if index[column] in scanned.integers
        }
        if key and first.header != "declared":
            item = needs.item and cells[needs.item]
            if key not in typed:
                rows = ids.without_summaries(ws, rows, cells[key], item, margins=first.titles[-1] == MARGIN)
            if item and not needs.order:
                ids.check_filled(ws, rows, cells[key], item, self.titles[key])
        for column in (column for column in needs.exact if column not in typed):
            is_id = column in (*needs.keys, needs.customer)
            typed[column] = (ids.without_nulls if is_id else lossless)(ws, rows, cells[column])
        typed |= {column: (blanked(ws, f"raw{index[column]}", blanks), "VARCHAR") for column in needs.cells}
        exact = {column: f"fimsql_exact{index[column]}" for column in typed}
        select = {exact[column]: typed[column] for column in typed}
        select |= {column: (cells[column], "VARCHAR") for column in needs.computed}
        return self._ready(rows, select, exact, stable=not needs.cells)

    def whole(self) -> SourceTable:
        """Every column as text. Those that fimsql may have written are left as they stand, spaces and all."""
        ws, scanned = self._ws, self._scan(Needs(), list(self._index.values()), [], untrimmed=True)
        rows = ws.query("sources/select", source=scanned.rows, columns={"": "*"}, where="NOT (empty OR repeated)")
        exact = {column: f"fimsql_exact{at}" for column, at in self._index.items()}
        select = {column: (blanked(ws, f"cell{at}", self.file.blanks), "VARCHAR") for column, at in self._index.items()}
        select |= {exact[column]: (f"raw{at}", "VARCHAR") for column, at in self._index.items()}
        return self._ready(rows, select, exact, stable=True)

    def _ready(self, rows: Relation, select: dict[str, Typed], exact: dict[str, str], stable: bool) -> SourceTable:
        quote = self._ws.dialect.quote
        columns = {quote(name): sql for name, (sql, _) in select.items()}
        settings = {name: getattr(self, name) for name in SourceTable.__dataclass_fields__}
        return replace(
            SourceTable(**settings),
            rows=self._ws.query("sources/select", source=rows, columns=columns, where=None),
            columns={name: kind for name, (_, kind) in select.items()},
            stable=stable,
            exact=exact,
        )

    def _scan(self, needs: Needs, narrow: list[int], integers: list[int], untrimmed: bool = False) -> _Scanned:
        ws, header = self._ws, self._header_cells(needs)
        # A quote that swallows rows starts in a column of words.
        worded = [at for column, at in self._index.items() if not all(map(_FIGURES.fullmatch, self.head[column]))]

        def stage(scan: Scan, copied: bool, integers: list[int] = integers) -> _Scanned:
            """Columns whose first values are integers are stored as such, and read again if a later one is not."""
            context = {"scan": scan, "narrow": narrow, "integers": integers, "header": header, "untrimmed": untrimmed}
            context |= {"raw": untrimmed or bool(needs.cells), "worded": () if copied else worded}
            # Thousands of columns would not fit in memory as a table, so they stream from the file.
            rows = (ws.query if needs.cells else ws.make)("sources/files/text_rows", **context)
            empty, repeated, swallowed, *misfits = ws.row("sources/files/probes:oddities", rows=rows, integers=integers)
            if swallowed:
                raise _NeedsCopy
            if not any(misfits):
                return _Scanned(rows, integers, empty, repeated)
            del rows
            return stage(scan, copied, [at for at, misfit in zip(integers, misfits, strict=True) if not misfit])

        return self._scanning(stage)

    def _scanning(self, action: Callable[[Scan, bool], T]) -> T:
        first = self._sheets[0]
        alike = all((sheet.titles, sheet.delimiter) == (first.titles, first.delimiter) for sheet in self._sheets)
        paths = [pattern(sheet.plain.path) for sheet in self._sheets if sheet.plain]
        if alike and len(paths) == len(self._sheets):
            scan = Scan(paths, len(first.titles), first.delimiter, first.header != "none")
            try:
                if not self._ws.engine.private:  # a failure would abort the caller's transaction
                    with private_session() as trial:
                        trial.row("sources/files/probes:readable", scan=scan)
                return action(scan, False)
            except _NeedsCopy:
                pass
            except EngineError as error:
                if not re.search("CSV|Invalid Input", error.words):
                    raise
        return action(regular_csv.copy(self._ws, self._sheets), True)

    def _header_cells(self, needs: Needs) -> list[tuple[int, str]]:
        """Places and titles by which to know the header again, where files were joined end to end."""
        first = self._sheets[0]
        if first.header in ("none", "declared"):
            return []
        for sheet in self._sheets if needs.cells or (needs.item and not needs.keys) else ():
            if sheet.titles_are_values():
                if sheet.header == "certain":
                    return []
                raise SourceError(
                    f"The first line of {sheet.name} looks like the rows under it: "
                    f"{sheet.delimiter.join(sheet.titles)[:80]!r}\n"
                    "If it is data, add `no_header=True`. If it names the columns, add `header=True`."
                )
        titles = enumerate(first.titles)
        named = [(at, title) for at, title in titles if title.isprintable() and re.search(r"[^\W\d]", title)]
        return named[:_HEADER_CELLS] if len(named) > 1 else []

    def _only_ticks(self) -> bool:
        """Whether the file marks an absent item by a blank alone."""
        cells = [cell.strip().lower() for _, row in self._sheets[0].sample if any(row) for cell in row]
        return "" in cells and not set(cells) & {"0", "0.0", *NO}
