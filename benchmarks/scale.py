"""Past memory: the methods on generated shops of 10 and 100 million rows in Parquet, under a 1 GB limit."""

from __future__ import annotations

import hashlib
import sys
from collections.abc import Callable

from benchmarks.timing import Run, markdown, measure
from benchmarks.workloads import shop

_BASKETS = (840_000, 8_400_000)


def prepare(path: str, method: str, support: float) -> Callable[[], tuple[int, str, str]]:
    from fimsql import SON, Sample, mine

    def run() -> tuple[int, str, str]:
        # As many chunks as SON takes by itself on the larger shop. The smaller one would be a single chunk.
        how = Sample(epsilon=0.005) if method == "sample" else SON(chunks=8) if method == "son" else method
        with mine(path, basket="basket", item="item", min_support=support, method=how, memory_limit="1GB") as found:
            rows = found.itemsets().fetchall()
            details = {"baskets drawn": found.baskets} if found.estimate else found.details
        said = ", ".join(f"{name.replace('_', ' ')} {round(figure, 5):,}" for name, figure in details.items())
        return len(rows), hashlib.sha256(repr(rows).encode()).hexdigest(), said

    return run


def table() -> str:
    import duckdb

    rows = []
    for baskets, support, methods in [
        (_BASKETS[0], 0.0005, ("apriori", "son")),
        (_BASKETS[1], 0.0005, ("apriori", "son")),
        (_BASKETS[1], 0.01, ("apriori", "toivonen", "sample")),
    ]:
        path = str(shop(baskets))
        ((lines,),) = duckdb.execute("SELECT count(*) FROM read_parquet(?)", [path]).fetchall()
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
