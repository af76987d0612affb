"""PostgreSQL 14 or later, through psycopg 3."""

from __future__ import annotations

import contextlib
import secrets
from collections.abc import Generator, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from fimsql.db.dialect import Dialect
from fimsql.db.engines.base import BATCH_ROWS, Row, Warehouse, already_exists, failure
from fimsql.db.names import table_name
from fimsql.errors import OptionError, optional

if TYPE_CHECKING:
    import psycopg


def _name_subqueries(tree: Any) -> None:
    """Before version 16, a subquery in FROM needs an alias."""
    from sqlglot import exp

    for at, subquery in enumerate(tree.find_all(exp.Subquery)):
        if isinstance(subquery.parent, exp.From | exp.Join) and not subquery.alias:
            subquery.set("alias", exp.TableAlias(this=exp.to_identifier(f"_rows{at}")))


POSTGRES = Dialect(
    "postgres",
    {
        "divide": "(CAST({0} AS BIGINT) / CAST({1} AS BIGINT))",
        "bit_count": "BIT_COUNT(CAST({0} AS BIT(64)))",
        "bit_or": "BIT_OR({0})",
        "bit_and": "BIT_AND({0})",
        "hash": "(HASHTEXTEXTENDED(CAST({0} AS TEXT), 0) & 9223372036854775807)",
        "range": "GENERATE_SERIES(0, CAST({0} AS BIGINT) - 1)",
        "unnest": "UNNEST({0})",
        "generate_subscripts": "GENERATE_SUBSCRIPTS({0}, 1)",
        "list_value": "ARRAY[{all}]",
        "list_append": "ARRAY_APPEND({0}, {1})",
        "list_concat": "ARRAY_CAT({0}, {1})",
        "len": "CARDINALITY({0})",
        "list_distinct": "ARRAY(SELECT DISTINCT UNNEST({0}))",
        "list_sort": "ARRAY(SELECT UNNEST({0}) ORDER BY 1)",
        "list_select": "ARRAY(SELECT ({0})[_at] FROM UNNEST({1}) AS _at)",
        "list_slice": "({0})[{1}:{2}]",
        "list_extract": "({0})[{1}]",
        "list_has_all": "({0} @> {1})",
        "string_split": "STRING_TO_ARRAY({0}, {1})",
        "isnan": "({0} = CAST('NaN' AS DOUBLE PRECISION))",
        "try_double": "CASE WHEN {0} ~ '^ *[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9][0-9]?)? *$' "
        "THEN CAST({0} AS DOUBLE PRECISION) END",
        "regexp_matches": "({0} ~ {1})",
        "regexp_full_match": "({0} ~ ('^(' || {1} || ')$'))",
        # Under the collation "C" only ASCII letters have a case.
        "lower": '(LOWER(({0}) COLLATE "default") COLLATE "C")',
        "upper": '(UPPER(({0}) COLLATE "default") COLLATE "C")',
    },
    binary_text='(CAST({0} AS TEXT) COLLATE "C")',
    rewrite=_name_subqueries,
)
# Any other type, such as an enum, citext or uuid, is mined as its text.
_TYPES = {
    "bool": "BOOLEAN",
    "int2": "SMALLINT",
    "int4": "INTEGER",
    "int8": "BIGINT",
    "float4": "FLOAT",
    "float8": "DOUBLE",
    "numeric": "DECIMAL",
    "date": "DATE",
    "time": "TIME",
    "timestamp": "TIMESTAMP",
    "timestamptz": "TIMESTAMP WITH TIME ZONE",
    "bytea": "BLOB",
}
_READ_ONLY, _NO_PRIVILEGE = "25006", "42501"


class Postgres(Warehouse):
    """Each statement has its own transaction, or a savepoint inside the caller's, so a failure undoes only itself."""

    dialect = POSTGRES

    def __init__(self, connection: psycopg.Connection[Any], owned: bool = False) -> None:
        self.connection, self._owned = connection, owned
        self.drop_leftovers(connection)

    @classmethod
    def open(cls, url: str) -> Postgres:
        driver = optional("psycopg", "postgres")
        try:
            driver.conninfo.conninfo_to_dict(url)
        except driver.Error:  # whose message quotes the URL
            raise OptionError("Write the URL like postgresql://user@host:5432/database.") from None
        return cls(driver.connect(url, autocommit=True, fallback_application_name="fimsql"), owned=True)

    def fetch(self, select: str) -> list[Row]:
        with self._statement(select) as cursor:
            return cursor.execute(select, prepare=False).fetchall()

    def stream(self, select: str) -> Generator[Sequence[Row]]:
        name = f"fimsql_{secrets.token_hex(4)}"
        with self._statement(select) as cursor:
            cursor.execute(f"DECLARE {name} NO SCROLL CURSOR FOR {select}", prepare=False)
            while batch := cursor.execute(f"FETCH {BATCH_ROWS} FROM {name}", prepare=False).fetchall():
                yield batch
            cursor.execute(f"CLOSE {name}")

    def describe(self, select: str) -> list[tuple[str, str]]:
        with self._statement(select) as cursor:
            # A binary result takes the extended protocol, which refuses a second statement.
            cursor.execute(f"SELECT 1 FROM ({select}\n) AS described LIMIT 0", prepare=False, binary=True)
            cursor.execute(f"SELECT * FROM ({select}\n) AS described LIMIT 0", prepare=False)
            columns = [(column.name, column.type_code) for column in cursor.description or ()]
            cursor.execute(
                "SELECT t.oid, coalesce(e.typname, t.typname), e.oid IS NOT NULL FROM pg_type AS t "
                "LEFT JOIN pg_type AS e ON e.typarray = t.oid WHERE t.oid = ANY(%s)",
                [[oid for _, oid in columns]],
                prepare=False,
            )
            kinds = {oid: _TYPES.get(kind, "VARCHAR") + "[]" * array for oid, kind, array in cursor}
        return [(name, kinds[oid]) for name, oid in columns]

    def create(self, name: str, select: str) -> int:
        with self._statement(select) as cursor:
            rows = cursor.execute(f"CREATE TEMP TABLE {name} AS\n{select}", prepare=False).rowcount
            # Autovacuum never sees a temporary table.
            cursor.execute(f"ANALYZE {name}")
        return rows

    def load(self, name: str, columns: Mapping[str, str], rows: Sequence[Row]) -> None:
        kinds = ", ".join(f"{column} {kind.replace('DOUBLE', 'FLOAT8')}" for column, kind in columns.items())
        with self._statement(f"COPY {name}") as cursor:
            cursor.execute(f"CREATE TEMP TABLE {name} ({kinds})")
            with cursor.copy(f"COPY {name} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
            cursor.execute(f"ANALYZE {name}")

    def drop(self, name: str) -> None:
        with self._statement(sql := f"DROP TABLE IF EXISTS pg_temp.{name}") as cursor:
            cursor.execute(sql)

    def save(self, name: str, select: str, replace: bool) -> None:
        from psycopg.errors import DuplicateTable

        table = table_name(self.dialect, name)
        with self._statement(select) as cursor:
            if replace:
                # DROP alone would search the whole path, and might find a table in another schema than CREATE uses.
                with contextlib.suppress(DuplicateTable), self.connection.transaction():
                    cursor.execute(f"CREATE TABLE {table} ()")
                cursor.execute(f"DROP TABLE {table}")
            try:
                cursor.execute(f"CREATE TABLE {table} AS\n{select}", prepare=False)
            except DuplicateTable:
                raise already_exists(name) from None

    def close(self) -> None:
        if self._owned:
            self.connection.close()

    @contextlib.contextmanager
    def _statement(self, sql: str) -> Iterator[psycopg.Cursor[Row]]:
        import psycopg

        connection = self.connection
        if connection.info.transaction_status == psycopg.pq.TransactionStatus.INERROR:
            raise failure("The open transaction on this connection is aborted, and must be rolled back.", sql)
        try:
            with connection.transaction(), psycopg.Cursor(connection, row_factory=psycopg.rows.tuple_row) as cursor:
                # Compiling a wide expression takes longer than running it. The setting ends with the statement.
                ((jit, _),) = cursor.execute(
                    "SELECT current_setting('jit'), set_config('jit', 'off', true)", prepare=False
                )
                cursor.adapters.register_loader("uuid", psycopg.types.string.TextLoader)
                yield cursor
                cursor.execute("SELECT set_config('jit', %s, true)", [jit], prepare=False)
        except psycopg.Error as error:
            message = error.diag.message_primary or str(error).strip()
            if connection.closed:
                message = f"The connection to PostgreSQL is lost, and its work tables with it: {message}"
            elif error.sqlstate == _READ_ONLY or (error.sqlstate == _NO_PRIVILEGE and "temp" in message):
                message += "\nMining here needs temporary tables. To mine outside the database, add `pull=True`."
            raise failure(message, sql) from None
