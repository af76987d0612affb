"""Time the loading of a large CSV file beside DuckDB's own read_csv, and again under a memory limit.

python benchmarks/csv_load.py [MEGABYTES] [MEMORY_LIMIT]
"""

from __future__ import annotations

import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import duckdb

from fimsql.db.connect import connect
from fimsql.db.workspace import Workspace
from fimsql.sources import Reading, load

# Made-up order lines of about 51 bytes each.
LINES = """
SELECT i // 10 AS order_id, 'product ' || hash(i) % 5000 AS product, 1 + i % 4 AS quantity,
    (hash(i) % 2000) / 100 AS price, TIMESTAMP '2024-01-01' + to_seconds(i // 10) AS time, i // 10 % 457 AS store
FROM range({rows}) AS lines(i)
"""


def plain_seconds(path: Path) -> float:
    with duckdb.connect(config={"temp_directory": str(path.with_name("spill"))}) as connection:
        connection.execute("SET enable_progress_bar = false")
        started = time.perf_counter()
        connection.execute("CREATE TEMP TABLE lines AS FROM read_csv(?)", [str(path)])
        return time.perf_counter() - started


def fimsql_seconds(path: Path, rows: int, memory_limit: str | None = None) -> float:
    with closing(Workspace(connect(None, memory_limit=memory_limit))) as ws:
        started = time.perf_counter()
        loaded = load(ws, path, Reading(basket=("order_id",), item="product"))
        seconds = time.perf_counter() - started
        assert ws.engine.fetch(f"SELECT count(item) FROM {loaded.table}") == [(rows,)]
        return seconds


def main(megabytes: str = "1000", memory_limit: str = "500MB") -> None:
    rows = int(megabytes) * 10**6 // 51
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "lines.csv")
        with duckdb.connect() as connection:
            connection.execute("SET enable_progress_bar = false")
            connection.sql(LINES.format(rows=rows)).to_csv(str(path))
        plain, ours = plain_seconds(path), fimsql_seconds(path, rows)
        print(f"{path.stat().st_size / 10**6:,.0f} MB, {rows:,} rows, DuckDB {duckdb.__version__}")
        print(f"read_csv {plain:.1f} s, fimsql {ours:.1f} s, ratio {ours / plain:.2f}")
        print(f"fimsql under a limit of {memory_limit}: {fimsql_seconds(path, rows, memory_limit):.1f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
