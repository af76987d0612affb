"""Files of each format, opened as tables."""

from __future__ import annotations

import os
from collections.abc import Collection
from dataclasses import replace

from fimsql.db.session import Session
from fimsql.sources.columns import is_nested
from fimsql.sources.files.arff import open_arff
from fimsql.sources.files.basket_lines import read_baskets
from fimsql.sources.files.header import open_sheet
from fimsql.sources.files.paths import Input, as_utf8, pattern, watch
from fimsql.sources.files.text_table import TextTable
from fimsql.sources.files.typed_files import open_json, open_parquet
from fimsql.sources.table import SourceTable
from fimsql.sources.values.text_column import blanked
from fimsql.spec.errors import OptionError
from fimsql.spec.layouts import File

_APPLIES = {
    "sheet": ("workbook",),
    "delimiter": ("text",),
    "encoding": ("text", "json", "arff"),
    "skip": ("text", "workbook"),
    "header": ("text", "workbook"),
    "no_header": ("text", "workbook"),
}


def open_files(
    ws: Session, inputs: list[Input], file: File, lines: bool | None, wanted: Collection[str], as_text: bool
) -> SourceTable:
    """The arguments are those of `opening.open_source`."""
    first = inputs[0]
    for setting, kinds in _APPLIES.items():
        if getattr(file, setting) is not getattr(File, setting) and first.kind not in kinds:
            raise OptionError(f"`{setting}=` does not apply to {first.name}, which is a {first.kind} file.")
    if first.kind == "parquet":
        return _with_settings(ws, open_parquet(ws, inputs, partitioned=not os.path.isfile(file.path)), file)
    if first.kind != "workbook":
        watch(ws, [source.path for source in inputs], "read_csv(")
        inputs = [as_utf8(ws, source, file.encoding) for source in inputs]
    if first.kind == "json":
        return _with_settings(ws, open_json(ws, inputs, as_text), file)
    if first.kind == "spmf":
        rules = ws.make("sources/files/spmf_rules", paths=[pattern(source.path) for source in inputs])
        return SourceTable(rules, ws.columns(rules), stable=True)
    if first.kind == "arff":
        return TextTable(ws, [open_arff(ws, source) for source in inputs], file, layout="attributes")
    if lines or (lines is None and first.has_suffix(".dat", ".basket")):
        return replace(read_baskets(ws, inputs, file, ids=bool(wanted)), layout="baskets")
    return TextTable(ws, [open_sheet(source, file, wanted) for source in inputs], file)


def _with_settings(ws: Session, table: SourceTable, file: File) -> SourceTable:
    if file.blanks:
        cells = {ws.dialect.quote(column): kind for column, kind in table.columns.items()}
        columns = {cell: cell if is_nested(kind) else blanked(ws, cell, file.blanks) for cell, kind in cells.items()}
        table = replace(table, rows=ws.query("sources/select", source=table.rows, columns=columns, where=None))
    return replace(table, file=file)
