"""A workbook's sheet as records of text, which are then read like a CSV file's."""

from __future__ import annotations

from collections.abc import Collection

from fimsql.sources.columns import folded
from fimsql.sources.files.paths import Input
from fimsql.sources.files.records import Record
from fimsql.spec.errors import SourceError, optional
from fimsql.spec.wording import nearest


def read_sheet(source: Input, sheet: str | int | None, wanted: Collection[str] = ()) -> tuple[str, list[Record]]:
    """The sheet asked for, else the only one with data, else the only one with the wanted columns."""
    calamine = optional("python_calamine", "excel")
    try:
        with source.path.open("rb") as stream:
            book = calamine.CalamineWorkbook.from_filelike(stream)
        names = book.sheet_names if sheet is None else [_find(source, book.sheet_names, str(sheet))]
        merges = not source.has_suffix(".ods")
        sheets = {name: book.get_sheet_by_name(name, load_merged_cells=merges) for name in names}
    except calamine.CalamineError as error:
        raise SourceError(f"{source.name} cannot be read as a workbook: {error}.") from None

    filled = [name for name in names if sheets[name].height]
    if not filled:
        raise SourceError(f"{source.name} is empty." if sheet is None else f"The sheet {names[0]!r} is empty.")
    if len(filled) > 1 and wanted:
        filled = [name for name in filled if _has(sheets[name].to_python(nrows=200), wanted)] or filled
    if len(filled) > 1:
        raise SourceError(
            f"{source.name} has several sheets: {', '.join(map(repr, filled))}. "
            f"Choose one, as in {f'{source.name}#{filled[0]}'!r}."
        )
    rows = sheets[filled[0]].to_python(skip_empty_area=False)
    # An order's number, merged down over its lines, belongs to each of them.
    for (top, column), (bottom, _) in sheets[filled[0]].merged_cell_ranges if merges else ():
        for row in rows[top + 1 : bottom + 1]:
            row[column : column + 1] = rows[top][column : column + 1]
    name = f"{source.name} ({filled[0]})" if len(book.sheet_names) > 1 else source.name
    return name, [(number, list(map(_text, row))) for number, row in enumerate(rows, 1)]


def _find(source: Input, names: list[str], sheet: str) -> str:
    for name in names:
        if folded(name) == folded(sheet):
            return name
    if sheet.isdecimal() and 1 <= int(sheet) <= len(names):
        return names[int(sheet) - 1]
    raise SourceError(
        f"{source.name} has no sheet {sheet!r}.{nearest(sheet, names)}\nIts sheets: {', '.join(map(repr, names))}."
    )


def _has(rows: list[list[object]], wanted: Collection[str]) -> bool:
    return any({folded(str(cell)) for cell in row}.issuperset(map(folded, wanted)) for row in rows)


def _text(cell: object) -> str:
    # A workbook stores 12 as 12.0.
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
