"""PostgreSQL 14 or later, through psycopg 3."""

from __future__ import annotations

import contextlib
import secrets
from collections.abc import Generator, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from fimsql.db.dialect import Dialect
from fimsql.db.engines.base import BATCH_ROWS, Columns, Row, ScriptSyntax, Warehouse, failure
from fimsql.db.names import name_parts
from fimsql.spec.errors import OptionError, optional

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
        # Its arrays cannot be ragged.
        "list_pack": "JSONB_BUILD_ARRAY({0})",
        "array_push_back": "({0} || JSONB_BUILD_ARRAY({1}))",
        "epoch_us": "CAST(EXTRACT(EPOCH FROM {0}) * 1000000 AS BIGINT)",
        "median": "PERCENTILE_CONT(0.5) WITHIN GROUP (ORDER BY {0})",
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
_DEPENDENTS = """
SELECT DISTINCT replace(pg_describe_object(classid, objid, 0), 'rule _RETURN on', 'the') FROM pg_depend
WHERE refclassid = 'pg_class'::regclass AND refobjid = %(table)s::regclass AND deptype IN ('n', 'a')
UNION
SELECT 'its grants' FROM pg_class, aclexplode(relacl) WHERE oid = %(table)s::regclass AND grantee <> relowner
UNION
SELECT 'its grants' FROM pg_attribute WHERE attrelid = %(table)s::regclass AND attacl IS NOT NULL"""
_REACHES_OTHERS = """
SELECT 1 FROM pg_class WHERE oid = %(table)s::regclass AND relkind NOT IN ('r', 'p')
UNION
SELECT 1 FROM pg_constraint WHERE confrelid = %(table)s::regclass AND confdeltype NOT IN ('a', 'r')"""
_READ_ONLY, _NO_PRIVILEGE = "25006", "42501"


class Postgres(Warehouse):
    """Each statement has its own transaction, or a savepoint inside the caller's, so a failure undoes only itself."""

    dialect = POSTGRES
    script = ScriptSyntax(
        fail="CAST({0} || LEFT(CAST({1} AS TEXT), 0) AS INTEGER)",
        refill="\nDELETE FROM {0};\nINSERT INTO {0} ({2}) SELECT * FROM {1};",
        binary='COALESCE({0}, NULL COLLATE "C")',  # PostgreSQL drops the collation from a type that has none
        is_nan="CAST(PG_TYPEOF(item) AS TEXT) IN ('real', 'double precision') AND CAST(item AS TEXT) = 'NaN'",
        create="CREATE TEMPORARY TABLE {0} AS\n{1};\nANALYZE {0};",
        drop="DROP TABLE IF EXISTS pg_temp.{0};",
        begin="BEGIN;\nSET LOCAL jit = off;",
        end="COMMIT;",
    )
    schemes = ("postgresql", "postgres")
    connections = r"psycopg\.Connection"

    def __init__(self, connection: psycopg.Connection[Any], owned: bool = False) -> None:
        self.connection, self._owned = connection, owned
        self.join(connection)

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

    def describe(self, select: str) -> Columns:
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

    @contextlib.contextmanager
    def snapshot(self) -> Iterator[None]:
        with self.lock:
            idle = self.connection.info.transaction_status.name == "IDLE"
            with self._statement("BEGIN", first="SET TRANSACTION ISOLATION LEVEL REPEATABLE READ" * idle):
                yield

    def destination(self, name: str) -> str:
        # A bare name would be searched for along the whole path, but CREATE uses the first schema alone.
        parts = name_parts(self.dialect, name)
        schema = self.fetch("SELECT current_schema()")[0] if len(parts) == 1 else ()
        return ".".join(map(self.dialect.quote, [*filter(None, schema), *parts]))

    def save(self, table: str, select: str, replace: bool) -> None:
        with self._statement(select) as cursor:
            if replace:
                cursor.execute(f"DROP TABLE {table}")
            cursor.execute(f"CREATE TABLE {table} AS\n{select}", prepare=False)

    def refill(self, table: str, columns: Sequence[str], select: str) -> None:
        with self._statement(select) as cursor:
            if cursor.execute(_REACHES_OTHERS, {"table": table}, prepare=False).fetchall():
                raise OptionError(f"{table} is a view, or deleting its rows would change another table's.")
            # Unlike TRUNCATE, this neither blocks readers nor shows an earlier snapshot an empty table.
            cursor.execute(f"LOCK TABLE {table} IN EXCLUSIVE MODE")
            cursor.execute(f"DELETE FROM {table}")
            names = ", ".join(map(self.dialect.quote, columns))
            cursor.execute(f"INSERT INTO {table} ({names})\n{select}", prepare=False)

    def dependents(self, table: str) -> list[str]:
        with self._statement(_DEPENDENTS) as cursor:
            return [words for (words,) in cursor.execute(_DEPENDENTS, {"table": table}, prepare=False)]

    def close(self) -> None:
        if self._owned:
            self.connection.close()

    @contextlib.contextmanager
    def _statement(self, sql: str, first: str = "") -> Iterator[psycopg.Cursor[Row]]:
        import psycopg

        connection = self.connection
        if connection.info.transaction_status == psycopg.pq.TransactionStatus.INERROR:
            raise failure("The open transaction on this connection is aborted, and must be rolled back.", sql)
        try:
            cursor = psycopg.Cursor(connection, row_factory=psycopg.rows.tuple_row)
            with self.lock, connection.transaction(), cursor:
                if first:
                    cursor.execute(first)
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
