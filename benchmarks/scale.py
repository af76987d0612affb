"""Past memory: the methods on generated shops of up to a billion rows in Parquet, under a limit."""

from __future__ import annotations

import hashlib
import sys
from collections.abc import Callable

import duckdb

from benchmarks.timing import Run, markdown, measure
from benchmarks.workloads import shop

_BASKETS = (840_000, 8_400_000)


def prepare(path: str, method: str, support: float, limit: str = "1GB") -> Callable[[], tuple[int, str, str]]:
    from fimsql import SON, Sample, mine

    def run() -> tuple[int, str, str]:
        # As many chunks as SON takes by itself on the larger shop. The smaller one would be a single chunk.
        how = Sample(epsilon=0.005) if method == "sample" else SON(chunks=8) if method == "son" else method
        with mine(path, basket="basket", item="item", min_support=support, method=how, memory_limit=limit) as found:
            rows = found.itemsets().fetchall()
            details = {"baskets drawn": found.baskets} if found.estimate else found.details
        said = ", ".join(f"{name.replace('_', ' ')} {round(figure, 5):,}" for name, figure in details.items())
        return len(rows), hashlib.sha256(repr(rows).encode()).hexdigest(), said

    return run


def table() -> str:
    rows = []
    for baskets, support, methods in [
        (_BASKETS[0], 0.0005, ("apriori", "son")),
        (_BASKETS[1], 0.0005, ("apriori", "son")),
        (_BASKETS[1], 0.01, ("apriori", "toivonen", "sample")),
    ]:
        path, lines = _shop(baskets)
        runs: dict[str, Run] = {}
        for method in methods:
            runs[method] = run = measure("benchmarks.scale:prepare", path, method, support)
            print(f"{lines:,} rows at {support} by {method}: {run}", file=sys.stderr)
            found, digest, details = run.found
            if method != "sample" and digest != runs["apriori"].found[1]:
                raise SystemExit(f"{method} and apriori disagree on {path}.")
            figures = (f"{found:,}", f"{run.seconds:.1f}", f"{run.seconds / runs['apriori'].seconds:.2f}")
            rows.append([f"{lines:,}", f"{support:.2%}", method, *figures, f"{run.megabytes:,.0f}", details])
    return markdown(["rows", "support", "method", "itemsets", "seconds", "over apriori", "peak MB", "details"], rows)


def billion() -> str:
    rows, first = [], None
    for baskets, size in ((_BASKETS[1], "100 million"), (10 * _BASKETS[1], "a billion")):
        run = measure("benchmarks.scale:prepare", str(shop(baskets)), "apriori", 0.0005, "4GB")
        first = first or run
        figures = (f"{run.seconds:.1f}", f"{run.seconds / first.seconds:.1f}", f"{run.megabytes:,.0f}")
        rows.append([f"{baskets:,} ({size} rows)", f"{run.found[0]:,}", *figures])
    return markdown(["baskets", "itemsets", "seconds", "over the first", "peak MB"], rows)


def _shop(baskets: int) -> tuple[str, int]:
    path = str(shop(baskets))
    return path, duckdb.execute("SELECT count(*) FROM read_parquet(?)", [path]).fetchall()[0][0]
