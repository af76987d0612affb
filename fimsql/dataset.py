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
from fimsql.db.query import Rows, WorkTable
from fimsql.db.workspace import Workspace
from fimsql.errors import FimsqlError, OptionError, SourceError, counted
from fimsql.layouts import File
from fimsql.source_spec import SourceSpec
from fimsql.sources import BasketRows, Inputs
from fimsql.sources.values.words import PLACEHOLDERS
from fimsql.taxonomy import ItemTable, extend
from fimsql.thresholds import Support
from fimsql.transactions import Transactions, number

_SEGMENTS_NAMED = 5


@dataclass(frozen=True)
class Dataset:
    source: BasketRows
    vocabulary: Vocabulary
    inputs: Inputs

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
def opening(spec: SourceSpec) -> Iterator[Workspace]:
    """A workspace that outlives the block, unless the block fails."""
    try:
        ws = Workspace(connect(spec.connection, spec.source, spec.memory_limit, spec.threads, spec.pull))
        try:
            yield ws
        except BaseException:
            ws.close()
            raise
    except OSError as error:
        raise FimsqlError(
            f"{error.filename or 'The temporary folder'} cannot be used: {error.strerror}."
            + " Free some space, or set TMPDIR to another folder." * (not error.filename)
        ) from None


def read(ws: Workspace, spec: SourceSpec, support: Support) -> Dataset:
    # Opened first, so that a wrong name here is found before the work.
    names = None if spec.labels is None else sources.open_table(ws, spec.labels, "labels")
    tree = spec.taxonomy and sources.open_table(ws, spec.taxonomy.source, "taxonomy")
    rows = sources.load(ws, spec)
    inputs = _inputs(ws, spec)
    transactions = number(ws, rows, support, spec.max_basket_size)
    if rows.item_type == "VARCHAR" and not spec.ignore_case:
        _note_cases(transactions)
    if rows.item_type == "VARCHAR" and (isinstance(spec.source, File) or Inputs(ws).with_source(spec.source).named):
        _note_placeholders(transactions, rows.attributes, spec.exclude)
    if rows.segments:
        _note_small_segments(transactions, len(rows.segments))

    levels: tuple[str, ...] = ()
    if spec.taxonomy and tree:
        table = ItemTable.of(ws, tree, spec.taxonomy.item, spec.item, rows.aliases)
        transactions, levels = extend(transactions, table, spec.taxonomy.levels, spec.ignore_case)
    named: Rows | None = transactions.rows if "label" in rows.carried else None
    if names:
        named = _label_rows(transactions, ItemTable.of(ws, names, None, spec.item, rows.aliases), spec)
    labelled = ws.make("labels/from_rows", rows=named) if named else None
    vocabulary = Vocabulary(transactions, spec.ignore_case, rows.attributes + levels, labelled, rows.aliases)
    return Dataset(rows, replace(vocabulary, transactions=vocabulary.excluding(spec.exclude)), inputs)


def _inputs(ws: Workspace, spec: SourceSpec) -> Inputs:
    in_file = isinstance(spec.connection, str | os.PathLike) and os.path.isfile(spec.connection)
    inputs = Inputs(ws)
    for source in (spec.source, spec.labels, spec.taxonomy and spec.taxonomy.source):
        inputs = inputs.with_source(source)
    for sql in (spec.where, spec.item, *spec.basket, *spec.by, *spec.carry.values()):
        inputs = inputs.with_expression(sql)
    return inputs.with_source(Path(str(spec.connection))) if in_file else inputs


def _label_rows(transactions: Transactions, names: ItemTable, spec: SourceSpec) -> Rows:
    if not names.others:
        raise SourceError("`labels=` needs a table with a column of items and a column of names.")
    if not spec.label and len(names.others) > 1:
        raise OptionError(f"Say which column of `labels=` holds the names, with `label=`: {', '.join(names.others)}.")
    label = names.table.find(spec.label, "label") if spec.label else names.others[0]
    return transactions.ws.query(
        "labels/table", counts=transactions.item_counts, table=names, label=label, fold=spec.ignore_case
    )


def _note_cases(transactions: Transactions) -> None:
    if pairs := transactions.ws.fetch("transactions/cases", counts=transactions.item_counts):
        examples = "; ".join(f"{one!r} and {other!r}" for one, other in pairs)
        transactions.ws.note(f"Some items differ only by case ({examples}). `ignore_case=True` merges them.")


def _note_placeholders(transactions: Transactions, attributes: tuple[str, ...], excluded: tuple[str, ...]) -> None:
    found = transactions.ws.fetch(
        "transactions/placeholders", counts=transactions.item_counts, words=PLACEHOLDERS, attributes=bool(attributes)
    )
    for word, rows in [row for row in found if row[0] not in excluded][:1]:
        transactions.ws.note(
            f"{word!r} was read as a name, {counted(int(rows), 'time')}. If it means a blank, add `missing={word!r}`."
        )


def _note_small_segments(transactions: Transactions, segments: int) -> None:
    groups = transactions.groups.table
    if small := transactions.ws.fetch("transactions/too_small", groups=groups, segments=segments, most=_SEGMENTS_NAMED):
        names = ", ".join("/".join("NULL" if part is None else part for part in row[1:]) for row in small)
        more = f" and {small[0][0] - len(small):,} more" if small[0][0] > len(small) else ""
        transactions.ws.note(
            f"{small[0][0]:,} of {groups.rows:,} segments have too few baskets for the threshold: {names}{more}."
        )
