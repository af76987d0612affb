"""Loading a 1 GB CSV file beside DuckDB's own read_csv, and again under a memory limit."""

from __future__ import annotations

import tempfile
from collections.abc import Callable
from pathlib import Path

from benchmarks.timing import markdown, measure
from fimsql.db.connect import connect
from fimsql.db.engines.duckdb import OwnDuckDB
from fimsql.sources import load
from fimsql.spec.source import SourceSpec

_ROWS = 10**9 // 51
# Made-up order lines of about 51 bytes each.
_LINES = f"""
SELECT i // 10 AS order_id, 'product ' || hash(i) % 5000 AS product, 1 + i % 4 AS quantity,
    (hash(i) % 2000) / 100 AS price, TIMESTAMP '2024-01-01' + to_seconds(i // 10) AS time, i // 10 % 457 AS store
FROM range({_ROWS}) AS lines(i)
"""


def prepare(path: str, reader: str, memory_limit: str | None) -> Callable[[], int]:
    def plain() -> int:
        return int(OwnDuckDB().fetch("CREATE TEMP TABLE lines AS FROM read_csv(?)", [path])[0][0])

    def ours() -> int:
        ws = connect(None, memory_limit=memory_limit)
        loaded = load(ws, SourceSpec(path, basket=("order_id",), item="product"))
        return int(ws.engine.fetch(f"SELECT count(item) FROM {loaded.table}")[0][0])

    return plain if reader == "read_csv" else ours


def table() -> str:
    readers = [("read_csv", None), ("fimsql", None), ("fimsql", "500MB")]
    with tempfile.TemporaryDirectory(prefix="fimsql-") as folder:
        path = str(Path(folder, "lines.csv"))
        OwnDuckDB().fetch(f"COPY ({_LINES}) TO ?", [path])
        runs = [measure("benchmarks.csv_load:prepare", path, *reader) for reader in readers]
    if {run.found for run in runs} != {_ROWS}:
        raise SystemExit(f"Rows were lost: {runs}")
    rows = [
        [reader, limit or "none", f"{run.seconds:.1f}", f"{run.seconds / runs[0].seconds:.2f}", f"{run.megabytes:,.0f}"]
        for (reader, limit), run in zip(readers, runs, strict=True)
    ]
    return markdown(["reader", "memory limit", "seconds", "over read_csv", "peak MB"], rows)
