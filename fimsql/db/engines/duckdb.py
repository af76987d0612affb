"""DuckDB: on the caller's connection, on a relation's, or on a database that fimsql opens."""

from __future__ import annotations

import contextlib
import json
import os
import re
import secrets
import sys
import tempfile
import threading
import weakref
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

import duckdb

from fimsql.db.dialect import Dialect
from fimsql.db.engines.base import Columns, Engine, Row, ScriptSyntax, failure, interruptibly
from fimsql.db.names import name_parts, table_name
from fimsql.spec.errors import EngineError, OptionError, SourceError, optional

if TYPE_CHECKING:
    import pyarrow

T = TypeVar("T")

DUCKDB = Dialect(
    "duckdb", binary_text='({0} COLLATE "binary")', bit_strings=True, lambdas=True, fence="OFFSET 0", row_group=122_880
)
# With less than this for each thread, joins and aggregates fail instead of spilling.
_MEMORY_PER_THREAD = 200 * 2**20
# DuckDB's limit does not cover all that it allocates, and a cap also counts what the allocator keeps for later.
_SHARE_OF_CAP = 0.5
_FOR_LESS_MEMORY = (
    "raise `memory_limit=`",
    "raise `min_support=`",
    "lower `max_length=`",
    "leave out the largest baskets with `max_basket_size=`",
    "mine fewer rows with `where=`",
)
# Any two relations may be on one connection, so they all take turns.
_RELATIONS = threading.RLock()
#: The private databases that have a file attached, and the lock for a change to how they have it.
_READERS: weakref.WeakSet[OwnDuckDB] = weakref.WeakSet()
_WRITING = threading.RLock()


class DuckDB(Engine):
    """The caller's connection. Its settings and its transaction are left alone."""

    dialect = DUCKDB
    script = ScriptSyntax(
        fail="error({0})",
        # On one line, which the shell gives up at its first error. The empty INSERT finds columns that do not fit.
        refill=" INSERT INTO {0} ({2}) SELECT * FROM {1} LIMIT 0; "
        "BEGIN; DELETE FROM {0}; INSERT INTO {0} ({2}) SELECT * FROM {1}; COMMIT;",
        is_nan="typeof(item) IN ('FLOAT', 'DOUBLE') AND CAST(item AS VARCHAR) IN ('nan', '-nan')",
        is_integer="typeof({0}) IN ('SMALLINT', 'INTEGER', 'BIGINT')",
        drop="DROP TABLE IF EXISTS temp.{0};",
        step="{0} AS MATERIALIZED (\n{1}\n)",
        runs_steps_once=True,
    )
    reads_files = True
    no_such_table = "does not exist"

    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self.connection = connection
        self._worker = ThreadPoolExecutor(1, "fimsql")
        self._own_transaction = False
        self.join(connection)

    @cached_property
    def memory(self) -> int | None:  # type: ignore[override]
        limit = re.fullmatch(r"([\d.]+) ?([KMGTP]?)\w+", self.fetch("SELECT current_setting('memory_limit')")[0][0])
        return int(float(limit[1]) * 1024 ** " KMGTP".index(limit[2] or " ")) if limit else None

    def run(self, sql: str, read: Callable[[Any], T], parameters: Sequence[object] | None = None) -> T:
        """Run a statement and read its result."""
        return self._wait(sql, lambda: read(self._execute(sql, parameters)))

    def _wait(self, sql: str, work: Callable[[], T]) -> T:
        with self.lock:
            try:
                return interruptibly(self._worker, work, lambda: self.connection.interrupt())
            except duckdb.Error as error:
                raise self._explain(error, sql) from None

    def fetch(self, select: str, parameters: Sequence[object] | None = None) -> list[Row]:
        return self.run(select, lambda result: list(result.fetchall()) if result is not None else [], parameters)

    def arrow(self, select: str) -> pyarrow.Table:
        optional("pyarrow", "arrow")
        return self._wait(select, lambda: self._bind(select).to_arrow_table())

    def describe(self, select: str) -> Columns:
        with self.lock:
            try:
                statements = self.connection.extract_statements(select)
                if [statement.type for statement in statements] != [duckdb.StatementType.SELECT]:
                    raise SourceError("Only a single SELECT can be mined.")
                relation = self._bind(select)
                return list(zip(relation.columns, map(str, relation.types), strict=True))
            except duckdb.Error as error:
                raise self._explain(error, select) from None

    def create(self, name: str, select: str) -> int:
        made = self.fetch(f"CREATE TEMP TABLE {name} AS\n{select}") or self.fetch(f"SELECT count(*) FROM {name}")
        return int(made[0][0])

    def load(self, name: str, columns: Mapping[str, str], rows: Sequence[Row]) -> None:
        lists = ", ".join(f"unnest(CAST(? AS {kind}[])) AS {column}" for column, kind in columns.items())
        values = [[row[index] for row in rows] for index in range(len(columns))]
        self.fetch(f"CREATE TEMP TABLE {name} AS SELECT {lists}", values)

    def drop(self, name: str) -> None:
        self.fetch(f"DROP TABLE IF EXISTS temp.{name}")

    @contextlib.contextmanager
    def register(self, name: str, frame: Any) -> Iterator[str]:
        with self.lock, _reading(frame):
            self.connection.register(name, frame)
        try:
            yield name
        finally:
            with self.lock, contextlib.suppress(duckdb.Error):  # closed, or in an aborted transaction
                self.connection.unregister(name)

    @contextlib.contextmanager
    def snapshot(self) -> Iterator[None]:
        with self.lock:
            # A second BEGIN would abort the caller's transaction, which shows by its id staying the same.
            if self.fetch("SELECT txid_current()") == self.fetch("SELECT txid_current()"):
                yield
                return
            self._own_transaction = True
            try:
                self.fetch("BEGIN")
                yield
                self.fetch("COMMIT")
            except BaseException:
                with contextlib.suppress(EngineError):
                    self.fetch("ROLLBACK")
                raise
            finally:
                self._own_transaction = False

    def destination(self, name: str) -> str:
        table = table_name(self.dialect, name)
        if len(name_parts(self.dialect, name)) > 1:
            return table
        # A bare name would also find a temporary table, or one further along the search path.
        ((database, schema),) = self.fetch("SELECT current_database(), current_schema()")
        return f"{self.dialect.quote(database)}.{self.dialect.quote(schema)}.{table}"

    def columns_of(self, table: str) -> Columns | None:
        try:
            return self.describe(f"SELECT * FROM {table}")
        except EngineError as error:
            # Found here, a wrong schema does not abort the caller's transaction.
            if reason := re.search(r'because (schema ".*" does not exist)', error.words):
                raise OptionError(f"The table {table} cannot be made: {reason[1]}.") from None
            if re.search(self.no_such_table, error.words):
                return None
            raise

    def save(self, table: str, select: str, replace: bool) -> None:
        with self._writing():
            self.fetch(f"CREATE {'OR REPLACE ' * replace}TABLE {table} AS\n{select}")

    def refill(self, table: str, columns: Sequence[str], select: str) -> None:
        with self._writing(), self.snapshot():
            self.delete_and_insert(table, columns, select)

    def append(self, table: str, columns: Sequence[str], select: str) -> None:
        with self._writing():
            super().append(table, columns, select)

    def rehearse(self, table: str, exists: bool, replace: bool) -> None:
        with self._writing(), self.snapshot():
            self.fetch(
                f"DELETE FROM {table} WHERE FALSE" if exists else f"CREATE TABLE {table} (one INT); DROP TABLE {table}"
            )

    def definitions(self) -> dict[str, list[str]]:
        """Of macros too."""
        found: dict[str, list[str]] = {}
        for name, sql in self.fetch(
            "SELECT view_name, sql FROM duckdb_views() WHERE NOT internal UNION ALL "
            "SELECT function_name, if(function_type = 'macro', 'SELECT ', '') || macro_definition "
            "FROM duckdb_functions() WHERE NOT internal AND macro_definition IS NOT NULL"
        ):
            found.setdefault(name.lower(), []).append(sql)
        return found

    def dependents(self, table: str) -> list[str]:
        name = self.dialect.literal(name_parts(self.dialect, table)[-1].lower())
        own = self.fetch(
            f"SELECT 'the index ' || index_name FROM duckdb_indexes() WHERE lower(table_name) = {name} UNION ALL "
            f"SELECT 'the constraint ' || constraint_text FROM duckdb_constraints() WHERE lower(table_name) = {name}"
        )
        return [*(words for (words,) in own), *super().dependents(table)]

    def _writing(self) -> contextlib.AbstractContextManager[object]:
        return contextlib.nullcontext()

    def close(self) -> None:
        self._worker.shutdown(wait=False)

    def _execute(self, sql: str, parameters: Sequence[object] | None) -> Any:
        return self.connection.execute(sql, parameters)

    def _bind(self, select: str) -> duckdb.DuckDBPyRelation:
        bound: duckdb.DuckDBPyRelation = self.connection.sql(select)
        return bound

    def _explain(self, error: duckdb.Error, sql: str) -> EngineError:
        message = _in_words(str(error)).split("\n\nLINE ")[0].strip()
        remedies = _FOR_LESS_MEMORY if isinstance(error, duckdb.OutOfMemoryException) else ()
        if remedies:
            message = f"{message.splitlines()[0].rstrip('.')}."
        try:
            self._execute("SELECT 1", None).fetchall()
        except duckdb.TransactionException:
            if not self._own_transaction:
                message += "\nThe open transaction on this connection is now aborted, and must be rolled back."
        except duckdb.Error:
            pass
        return failure(message, sql).advising(*remedies)


class RelationDuckDB(DuckDB):
    """The connection behind a relation, which can be reached only through the relation."""

    def __init__(self, relation: duckdb.DuckDBPyRelation) -> None:
        super().__init__(duckdb.connect())  # only parses
        self.lock = _RELATIONS
        self._relation = relation
        self._view = f"fimsql_{secrets.token_hex(4)}_relation"

    def _wait(self, sql: str, work: Callable[[], T]) -> T:
        # Nothing can interrupt that connection from another thread, so DuckDB's own check for Ctrl-C must do.
        with self.lock:
            try:
                return work()
            except duckdb.Error as error:
                raise self._explain(error, sql) from None

    def load(self, name: str, columns: Mapping[str, str], rows: Sequence[Row]) -> None:
        # A relation takes no parameters, so the values travel as hexadecimal digits.
        def spell(value: object) -> str:
            return "NULL" if value is None else f"decode(unhex('{str(value).encode().hex()}'))"

        lists = ", ".join(
            f"unnest(CAST([{', '.join(spell(row[index]) for row in rows)}] AS {kind}[])) AS {column}"
            for index, (column, kind) in enumerate(columns.items())
        )
        self.create(name, f"SELECT {lists}")

    @contextlib.contextmanager
    def register(self, name: str, frame: Any) -> Iterator[str]:
        if frame is self._relation:
            yield self._view
            return
        # Nothing can be registered on a relation's connection.
        with tempfile.TemporaryDirectory(prefix="fimsql-") as folder:
            with _reading(frame):
                rows = (
                    frame
                    if isinstance(frame, duckdb.DuckDBPyRelation)
                    else self.connection.register(name, frame).table(name)
                )
                rows.to_parquet(path := os.path.join(folder, "frame"))
            yield f"read_parquet({self.dialect.literal(path)})"

    def close(self) -> None:
        with contextlib.suppress(duckdb.Error):
            self._bind(f"DROP VIEW IF EXISTS {self._view}")
        super().close()

    def _execute(self, sql: str, parameters: Sequence[object] | None) -> Any:
        return self._bind(sql)

    def _bind(self, select: str) -> duckdb.DuckDBPyRelation:
        return cast(duckdb.DuckDBPyRelation, self._relation.query(self._view, select))


class OwnDuckDB(DuckDB):
    """An in-memory database with a private spill folder. A file is attached read-only, but for the moment of a save."""

    private = True

    def __init__(self, path: Path | None = None, memory_limit: str | None = None, threads: int | None = None) -> None:
        self._spill = tempfile.TemporaryDirectory(prefix="fimsql-")
        settings: dict[str, Any] = {
            "temp_directory": os.path.join(self._spill.name, "spill"),
            "autoinstall_known_extensions": False,
        }
        super().__init__(duckdb.connect(config=settings))
        self._path = path
        self._frames: set[str] = set()
        try:
            # In a notebook without ipywidgets the bar is off already, and DuckDB refuses any change to the setting.
            if self.fetch("SELECT current_setting('enable_progress_bar')")[0][0]:
                self.fetch("SET enable_progress_bar = false")
            self._limit(memory_limit, threads)
            if path:
                with _WRITING:
                    self._attach(path, "(READ_ONLY)")
                    _READERS.add(self)
        except BaseException:
            self.close()
            raise

    def create(self, name: str, select: str) -> int:
        """A step that runs out of memory is run once more, spilling from its start.

        On one or two threads, DuckDB lets a GROUP BY's hash table grow, and may find out too late that it must spill.
        """
        try:
            return super().create(name, select)
        except EngineError as error:
            # A transaction is aborted by now, and a stream of rows may have been read in part.
            streamed = any(frame in select for frame in self._frames)
            if error.remedies != _FOR_LESS_MEMORY or self._own_transaction or streamed:
                raise
        with self.lock:
            self.fetch("SET debug_force_external = true")
            try:
                return super().create(name, select)
            finally:
                self.fetch("RESET debug_force_external")

    @contextlib.contextmanager
    def register(self, name: str, frame: Any) -> Iterator[str]:
        self._frames.add(name)
        try:
            with super().register(name, frame):
                yield name
        finally:
            self._frames.discard(name)

    def destination(self, name: str) -> str:
        if self._path is None:
            raise OptionError(
                "This result is in a private in-memory database, where a saved table would be lost. "
                "Mine with a database in `connection=`, or write a file."
            )
        return super().destination(name)

    def close(self) -> None:
        super().close()
        with _WRITING:
            _READERS.discard(self)
            self.connection.close()
        self._spill.cleanup()

    def _limit(self, memory_limit: str | None, threads: int | None) -> None:
        if memory_limit is not None:
            try:
                self.fetch(f"SET memory_limit = {self.dialect.literal(str(memory_limit))}")
            except EngineError:
                raise OptionError(f"`memory_limit={memory_limit}` is not a size. Write it like 500MB or 4GB.") from None
        elif (room := _room_under_cap()) and room < (self.memory or 0):
            self.fetch(f"SET memory_limit = '{room}B'")
            del self.memory  # so that it is read again
        wanted = threads or self.fetch("SELECT current_setting('threads')")[0][0]
        affordable = self.memory // _MEMORY_PER_THREAD if self.memory else wanted
        self.fetch(f"SET threads = {max(1, min(wanted, affordable))}")

    def _attach(self, path: Path, mode: str) -> None:
        # Under DuckDB's own name for the file, which its views may mention.
        self.fetch(f"ATTACH {self.dialect.literal(str(path))} {mode}")
        ((name,),) = self.fetch("SELECT database_name FROM duckdb_databases() WHERE path IS NOT NULL AND NOT internal")
        self._catalog = self.dialect.quote(name)
        self.fetch(f"USE {self._catalog}")

    def _detach(self) -> None:
        self.fetch("USE memory")
        self.fetch(f"DETACH DATABASE IF EXISTS {self._catalog}")

    @contextlib.contextmanager
    def _writing(self) -> Iterator[None]:
        path = self._path
        assert path
        # DuckDB writes to a file only if nothing else in the process has it open, and a notebook keeps every table that
        # it has shown. So all the runs on this file let go of it for the moment.
        with _WRITING, contextlib.ExitStack() as readers:
            for reader in [each for each in _READERS if each._path == path]:
                readers.enter_context(reader.lock)
                reader._detach()
                readers.callback(reader._attach, path, "(READ_ONLY)")
            readers.callback(self._detach)
            self._attach(path, "")
            yield


def _room_under_cap() -> int | None:
    """A memory limit that fits the process's own cap, as set by `ulimit -d` or `-v`. DuckDB sees only the machine's."""
    if sys.platform != "linux":
        return None
    import resource

    caps = {"VmData": resource.RLIMIT_DATA, "VmSize": resource.RLIMIT_AS}
    try:
        used = dict(re.findall(r"(Vm\w+):\s*(\d+) kB", Path("/proc/self/status").read_text(errors="replace")))
    except OSError:
        used = {}
    left = [
        cap - 1024 * int(used.get(name, 0))
        for name, kind in caps.items()
        if (cap := resource.getrlimit(kind)[0]) != resource.RLIM_INFINITY
    ]
    return max(int(_SHARE_OF_CAP * min(left)), _MEMORY_PER_THREAD // 2) if left else None


def _in_words(message: str) -> str:
    """DuckDB reports some errors as JSON, such as that of a write in the background."""
    wrapped = re.search(r'"exception_message":("(?:[^"\\]|\\.)*")', message)
    return json.loads(wrapped[1]) if wrapped else message


@contextlib.contextmanager
def _reading(frame: object) -> Iterator[None]:
    try:
        yield
    except duckdb.Error as error:
        if isinstance(frame, duckdb.DuckDBPyRelation):
            raise SourceError("This relation belongs to another connection. Leave out `connection=`.") from error
        raise SourceError(f"This {type(frame).__name__} cannot be read: {error}") from None
