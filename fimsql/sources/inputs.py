"""What a run reads, and so must not write over."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import duckdb

from fimsql.db import held
from fimsql.db.names import is_select, table_name
from fimsql.db.session import Session
from fimsql.sources.files.paths import input_files
from fimsql.spec.errors import EngineError
from fimsql.spec.layouts import File


@dataclass(frozen=True)
class Inputs:
    """Their SQL is parsed only when something is about to be replaced."""

    ws: Session
    #: The files that were named as sources, or as the database.
    named: tuple[Path, ...] = ()
    #: SELECTs that read all that the run does.
    selects: tuple[str, ...] = ()

    def with_source(self, source: object) -> Inputs:
        files = input_files(source)
        if isinstance(source, duckdb.DuckDBPyRelation):
            source = source.sql_query()
        source = held.select_of(source) or (source.path if isinstance(source, File) else source)
        if files or not isinstance(source, str):
            return replace(self, named=(*self.named, *files))
        select = source if is_select(source) else f"SELECT * FROM {table_name(self.ws.source_dialect, source)}"
        return replace(self, selects=(*self.selects, select))

    def with_expression(self, sql: str | None) -> Inputs:
        """It may have a subquery."""
        return replace(self, selects=(*self.selects, f"SELECT {sql}")) if sql and "(" in sql else self

    def __or__(self, other: Inputs) -> Inputs:
        return Inputs(self.ws, self.named + other.named, self.selects + other.selects)

    def tables(self, name: str) -> set[str]:
        """The tables and views of this name, in any schema, as SQL."""
        from fimsql.db.references import references

        found = (references(select, self.ws.source_dialect).tables for select in self.selects)
        return {sql for tables in found for sql, its_name in tables.items() if its_name == name.lower()}

    def files(self) -> Iterator[Path]:
        """Also those behind a SELECT, a view or a macro."""
        yield from self.named
        ws, engine = self.ws, self.ws.engine
        if not self.selects or engine.remote or not engine.reads_files:
            return
        from fimsql.db.references import references

        yield from (Path(path) for (path,) in ws.fetch("sources/probes:databases"))
        definitions, pending = engine.definitions(), list(self.selects)
        while pending:
            found = references(pending.pop(), ws.dialect)
            paths = list(found.paths)
            for argument in found.arguments:
                with contextlib.suppress(EngineError):
                    select = f"SELECT {argument}"
                    if engine.describe(select)[0][1].startswith("VARCHAR"):
                        ((value,),) = engine.fetch(f"{select} LIMIT 1")
                        paths += value if isinstance(value, list) else [value]
            for path in filter(None, paths):
                yield from input_files(path.removeprefix("file://")) if not os.path.isdir(path) else ()
            for name in found.names | {path.lower() for path in filter(None, paths)}:
                pending += definitions.pop(name, ())
