"""Converts a result from Arrow to pandas, with its itemsets as Python lists or as joined text."""

from __future__ import annotations

import contextlib
import gc
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from fimsql.db.local import scalars_to_pandas

if TYPE_CHECKING:
    import pandas
    import pyarrow


def to_pandas(table: pyarrow.Table) -> pandas.DataFrame:
    import pandas

    lists = [field.name for field in table.schema if _is_list(field.type)]
    frame: pandas.DataFrame = scalars_to_pandas(table.drop_columns(lists))
    with no_collecting():
        for name in lists:
            cells = _cells(table[name].combine_chunks())
            frame.insert(table.column_names.index(name), name, pandas.Series(cells, dtype=object))
    return frame


def joined(table: pyarrow.Table, separator: str) -> pyarrow.Table:
    """The table with each list joined into one text. The itemsets of a sequence are joined by arrows."""
    import pyarrow
    from pyarrow import compute

    def text(array: Any) -> Any:
        if not _is_list(array.type):
            return array.cast(pyarrow.string())
        parts = pyarrow.LargeListArray.from_arrays(array.offsets, text(array.values), mask=array.is_null())
        return compute.binary_join(parts, " -> " if _is_list(array.type.value_type) else separator)

    columns = [text(column.combine_chunks()) if _is_list(column.type) else column for column in table.columns]
    return pyarrow.table(columns, table.column_names)


def _is_list(kind: Any) -> bool:
    return str(kind).startswith(("list", "large_list"))


def _cells(array: Any) -> Any:
    """An Arrow array as a NumPy array of Python values.

    For speed, each distinct item is converted once, and all the lists of one length are built together.
    """
    import numpy

    if not _is_list(array.type):
        coded = array.dictionary_encode(null_encoding="encode")
        return numpy.fromiter(coded.dictionary.to_pylist(), object)[coded.indices.to_numpy()]
    members, starts = _cells(array.values), array.offsets.to_numpy()[:-1]
    lengths = array.value_lengths().fill_null(-1).to_numpy()
    cells = numpy.full(len(array), None, object)
    for length in numpy.unique(lengths[lengths >= 0]):
        (rows,) = numpy.nonzero(lengths == length)
        cells[rows] = numpy.fromiter(members[starts[rows, None] + numpy.arange(length)].tolist(), object, len(rows))
    return cells


@contextlib.contextmanager
def no_collecting() -> Iterator[None]:
    """Pause the garbage collector. Searching the new lists for cycles would take longer than making them."""
    with contextlib.ExitStack() as after:
        if gc.isenabled():
            gc.disable()
            after.callback(gc.enable)
        yield
