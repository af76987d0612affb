"""Opens a source as transactions, with what is needed to speak of it in the user's terms."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from fimsql import sources
from fimsql.constraints import Vocabulary
from fimsql.db.connect import connect
from fimsql.db.engines.duckdb import DuckDB
from fimsql.db.workspace import Workspace, WorkTable
from fimsql.errors import OptionError, SourceError
from fimsql.options import Taxonomy
from fimsql.sources import BasketRows, Reading, transfer
from fimsql.taxonomy import extend, item_column
from fimsql.thresholds import Support, whole
from fimsql.transactions import Transactions, number

_SEGMENTS_NAMED = 5


@dataclass(frozen=True)
class Dataset:
    source: BasketRows
    vocabulary: Vocabulary
    #: The files that were read, which no output may replace.
    inputs: tuple[Path, ...]

    @property
    def transactions(self) -> Transactions:
        return self.vocabulary.transactions

    @property
    def labels(self) -> WorkTable | None:
        return self.vocabulary.labels

    @property
    def ws(self) -> Workspace:
        return self.transactions.ws

    def with_transactions(self, transactions: Transactions) -> Dataset:
        return replace(self, vocabulary=replace(self.vocabulary, transactions=transactions))


@contextlib.contextmanager
def opening(
    connection: object, source: object, pull: bool, memory_limit: str | None, threads: int | None
) -> Iterator[Workspace]:
    """A workspace that outlives the block, unless the block fails."""
    if threads is not None:
        whole(threads, "threads")
    ws = Workspace(connect(connection, source, memory_limit, threads, pull))
    try:
        yield ws
    except BaseException:
        ws.close()
        raise


def read(
    ws: Workspace,
    source: object,
    reading: Reading,
    support: Support,
    *,
    connection: object = None,
    taxonomy: object = None,
    exclude: tuple[str, ...] = (),
    label: str | None = None,
    labels: object = None,
) -> Dataset:
    if label and labels is None:
        reading = replace(reading, carry={**reading.carry, "label": label})
    # Opened first, so that a wrong name here is found before the work.
    if taxonomy is not None and not isinstance(taxonomy, Taxonomy):
        taxonomy = Taxonomy(taxonomy)
    names = None if labels is None else sources.open_table(ws, transfer.small_table(ws, labels, "labels"))
    tree = taxonomy and replace(taxonomy, source=transfer.small_table(ws, taxonomy.source, "taxonomy"))
    rows = transfer.baskets(ws, source, reading)
    transactions = number(ws, rows, support)
    if rows.item_type == "VARCHAR" and not reading.ignore_case:
        _note_cases(transactions)
    if rows.item_type == "VARCHAR" and sources.input_files(source):
        _note_line_breaks(transactions)
    if rows.segments:
        _note_small_segments(transactions, len(rows.segments))

    levels: tuple[str, ...] = ()
    if tree:
        transactions, levels = extend(transactions, tree, reading.item, reading.ignore_case)
    named: WorkTable | str | None = transactions.rows if "label" in rows.carried else None
    if names:
        named = _label_rows(transactions, names, reading, label)
    labelled = ws.make("labels/from_rows", rows=named) if named else None
    vocabulary = Vocabulary(transactions, reading.ignore_case, rows.attributes + levels, labelled)
    vocabulary = replace(vocabulary, transactions=vocabulary.excluding(exclude))

    read_from = [source, labels, taxonomy and taxonomy.source]
    inputs = [path for each in read_from if each is not None for path in sources.input_files(each)]
    if isinstance(connection, str | os.PathLike) and os.path.isfile(connection):
        inputs.append(Path(connection))
    return Dataset(rows, vocabulary, tuple(inputs))


def _label_rows(transactions: Transactions, table: sources.Relation, reading: Reading, label: str | None) -> str:
    key = item_column(table, reading.item)
    others = [column for column in table.columns if column != key]
    if not others:
        raise SourceError("`labels=` needs a table with a column of items and a column of names.")
    if not label and len(others) > 1:
        raise OptionError(f"Say which column of `labels=` holds the names, with `label=`: {', '.join(others)}.")
    select = transactions.ws.render(
        "labels/table",
        counts=transactions.item_counts,
        table=table,
        key=key,
        label=sources.find_column(table, label, "label") if label else others[0],
        fold=reading.ignore_case,
    )
    return f"({select})"


def _note_cases(transactions: Transactions) -> None:
    if pairs := transactions.ws.fetch("transactions/cases", counts=transactions.item_counts):
        examples = "; ".join(f"{one!r} and {other!r}" for one, other in pairs)
        transactions.ws.note(f"Some items differ only by case ({examples}). `ignore_case=True` merges them.")


def _note_line_breaks(transactions: Transactions) -> None:
    ws = transactions.ws
    if isinstance(ws.engine, DuckDB) and (item := ws.row("transactions/broken", counts=transactions.item_counts)[0]):
        ws.note(f"The item {item[:60]!r} runs over several lines. A stray quote may have swallowed rows there.")


def _note_small_segments(transactions: Transactions, segments: int) -> None:
    groups = transactions.groups.table
    if small := transactions.ws.fetch("transactions/too_small", groups=groups, segments=segments, most=_SEGMENTS_NAMED):
        names = ", ".join("/".join("NULL" if part is None else part for part in row[1:]) for row in small)
        more = f" and {small[0][0] - len(small):,} more" if small[0][0] > len(small) else ""
        transactions.ws.note(
            f"{small[0][0]:,} of {groups.rows:,} segments have too few baskets for the threshold: {names}{more}."
        )
