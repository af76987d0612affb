"""Writes statements down instead of running them."""

from __future__ import annotations

import hashlib
import itertools
from dataclasses import dataclass

from fimsql.db.dialect import Dialect
from fimsql.db.query import Query
from fimsql.db.render import render

_MAKE = "CREATE TABLE IF NOT EXISTS {0} AS SELECT * FROM {1} LIMIT 0;"


@dataclass(frozen=True)
class Manner:
    """What a script must say in an engine's own words, having no connection to ask about types."""

    #: Evaluates to an error with the message {0}; {1} is a column, which keeps it from being evaluated in advance.
    fail: str
    #: The value {0}, compared by its bytes if it is text.
    binary: str = "{0}"
    is_nan: str = "FALSE"
    create: str = "CREATE OR REPLACE TEMPORARY TABLE {0} AS\n{1};"
    drop: str = "DROP TABLE IF EXISTS {0};"
    #: Gives the table {0} the rows of the table {1}, whose columns are {2}. Its grants, indexes and views stay.
    replace: str = _MAKE + "\nINSERT OVERWRITE INTO {0} ({2}) SELECT * FROM {1};"
    begin: str = ""
    end: str = ""


MANNERS = {
    "duckdb": Manner(
        fail="error({0})",
        is_nan="typeof(item) IN ('FLOAT', 'DOUBLE') AND CAST(item AS VARCHAR) IN ('nan', '-nan')",
        drop="DROP TABLE IF EXISTS temp.{0};",
        # On one line, which the shell gives up at its first error. The empty INSERT finds columns that do not fit.
        replace=_MAKE + " INSERT INTO {0} ({2}) SELECT * FROM {1} LIMIT 0; "
        "BEGIN; DELETE FROM {0}; INSERT INTO {0} ({2}) SELECT * FROM {1}; COMMIT;",
    ),
    "postgres": Manner(
        fail="CAST({0} || LEFT(CAST({1} AS TEXT), 0) AS INTEGER)",
        binary='COALESCE({0}, NULL COLLATE "C")',  # PostgreSQL drops the collation from a type that has none
        is_nan="CAST(PG_TYPEOF(item) AS TEXT) IN ('real', 'double precision') AND CAST(item AS TEXT) = 'NaN'",
        create="CREATE TEMPORARY TABLE {0} AS\n{1};\nANALYZE {0};",
        drop="DROP TABLE IF EXISTS pg_temp.{0};",
        replace=_MAKE + "\nDELETE FROM {0};\nINSERT INTO {0} ({2}) SELECT * FROM {1};",
        begin="BEGIN;\nSET LOCAL jit = off;",
        end="COMMIT;",
    ),
    # A cached view keeps its whole plan, which doubles with every pass, so each level is a real table.
    "spark": Manner(
        fail="RAISE_ERROR({0})",
        is_nan="TYPEOF(item) IN ('float', 'double') AND CAST(item AS STRING) = 'NaN'",
        create="DROP TABLE IF EXISTS {0};\nCREATE TABLE {0} USING parquet AS\n{1};",
        replace=_MAKE + "\nINSERT OVERWRITE TABLE {0} ({2}) SELECT * FROM {1};",
    ),
    "snowflake": Manner(fail="CAST({0} || LEFT(CAST({1} AS TEXT), 0) AS INTEGER)"),
}


class Statements:
    def __init__(self, dialect: Dialect, job: str) -> None:
        """`job` sets this script's tables apart from those of others."""
        self.dialect = dialect
        self.manner = MANNERS[dialect.name]
        self._prefix = f"fimsql_{hashlib.sha256(job.encode()).hexdigest()[:6]}"
        self._tables: list[str] = []
        self._parts: list[str] = []

    def render(self, template: str, /, **context: object) -> Query:
        return render(self.dialect, template, **context)

    def say(self, text: str) -> None:
        self._parts.append(text)

    def heading(self, title: str) -> None:
        self.say(f"-- {f' {title} ':=^77}")

    def make(self, name: str, template: str, /, **context: object) -> str:
        """Write the statement that makes a work table, under the comment that its template opens with."""
        lines = self.render(template, **context).select.splitlines(keepends=True)
        comment = list(itertools.takewhile(lambda line: line.startswith("--"), lines))
        self._tables.append(table := f"{self._prefix}_{name}")
        select = self.dialect.translate("".join(lines[len(comment) :]).strip())
        self.say("".join(comment) + self.manner.create.format(table, select))
        return table

    def text(self) -> str:
        """The script, ending with the removal of its work tables."""
        drops = "\n".join(self.manner.drop.format(table) for table in reversed(self._tables))
        return "\n\n".join(part for part in (*self._parts, drops, self.manner.end) if part) + "\n"
