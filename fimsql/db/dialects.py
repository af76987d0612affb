"""Every dialect by name. None needs its engine's driver."""

from fimsql.db.dialect import Dialect
from fimsql.db.engines.duckdb import DUCKDB
from fimsql.db.engines.postgres import POSTGRES
from fimsql.db.engines.snowflake import SNOWFLAKE
from fimsql.db.engines.spark import SPARK

DIALECTS: dict[str, Dialect] = {dialect.name: dialect for dialect in (DUCKDB, POSTGRES, SPARK, SNOWFLAKE)}
