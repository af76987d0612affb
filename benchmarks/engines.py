"""fimsql inside Spark beside MLlib's FPGrowth, and inside PostgreSQL beside `pull=True` and `counting=joins`.

    python -m benchmarks.engines [--engine spark|postgres] [--baskets N] [--runs N]

Every contender starts from a row per basket and item, and ends with all the itemsets in Python, which must agree.
"""

from __future__ import annotations

import argparse
import contextlib
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import duckdb

import fimsql
from benchmarks import postgres_server
from datasets.quest import generate

Counts = dict[tuple[int, ...], int]
Contenders = dict[str, Callable[[], Counts]]

DATA = Path(os.environ.get("FIMSQL_DATA", Path(__file__).parents[2] / "shared" / "data"))
SHOP_SUPPORT = 0.0005
WARM_UP_BASKETS = 5_000


def with_fimsql(connection: object, count: int, **options: Any) -> Counts:
    with fimsql.mine("sales", connection=connection, basket="basket", item="item", min_count=count, **options) as found:
        return {tuple(row[0]): row[2] for row in found.itemsets()}


@contextlib.contextmanager
def on_spark(rows: Path, count: int) -> Iterator[Contenders]:
    from pyspark.ml.fpm import FPGrowth
    from pyspark.sql import SparkSession, functions

    settings: dict[str, Any] = {
        "spark.driver.memory": "8g",
        "spark.sql.shuffle.partitions": 2 * (os.cpu_count() or 1),
        "spark.ui.enabled": False,
        "spark.ui.showConsoleProgress": False,
        "spark.log.level": "ERROR",
    }
    os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
    spark = SparkSession.builder.master("local[*]").config(map=settings).getOrCreate()
    sales = spark.read.parquet(str(rows))
    sales.createOrReplaceTempView("sales")
    baskets = sales.select("basket").distinct().count()

    def with_mllib() -> Counts:
        lists = sales.groupBy("basket").agg(functions.collect_set("item").alias("items"))
        # MLlib rounds the threshold up in floating point.
        model = FPGrowth(itemsCol="items", minSupport=(count - 0.5) / baskets).fit(lists)
        return {tuple(sorted(items)): n for items, n in model.freqItemsets.collect()}

    yield {"fimsql": partial(with_fimsql, spark, count), "MLlib FPGrowth": with_mllib}


@contextlib.contextmanager
def on_postgres(rows: Path, count: int) -> Iterator[Contenders]:
    import psycopg

    text = rows.with_suffix(".csv")
    duckdb.read_parquet(str(rows)).select("basket, item").write_csv(str(text), header=False)
    with psycopg.connect(host=postgres_server.start(), user="postgres", autocommit=True) as connection:
        connection.execute("DROP TABLE IF EXISTS sales; CREATE TABLE sales (basket INTEGER, item INTEGER)")
        with connection.cursor().copy("COPY sales FROM STDIN (FORMAT csv)") as copy:
            copy.write(text.read_bytes())
        connection.execute("VACUUM ANALYZE sales")
        inside = partial(with_fimsql, connection, count)
        yield {"fimsql": inside, "pull": partial(inside, pull=True), "joins": partial(inside, counting="joins")}


def workloads(folder: Path, baskets: int) -> Iterator[tuple[str, Path, int]]:
    retail = DATA / "retail.dat"
    if retail.is_file():
        lines = [list(map(int, line.split())) for line in retail.read_text().splitlines()]
        with (folder / "retail.txt").open("w") as file:
            file.writelines(f"{basket},{item}\n" for basket, line in enumerate(lines) for item in line)
        table = duckdb.read_csv(str(folder / "retail.txt"), columns={"basket": "INTEGER", "item": "INTEGER"})
        table.write_parquet(str(folder / "retail.parquet"))
        yield "retail", folder / "retail.parquet", 45
    else:
        print("retail.dat is not in $FIMSQL_DATA, so it is left out.", file=sys.stderr)
    generate(folder / "shop.parquet", baskets)
    yield f"made-up shop, {baskets:,} baskets", folder / "shop.parquet", max(5, round(baskets * SHOP_SUPPORT))


def race(contenders: Contenders, runs: int) -> tuple[int, dict[str, float]]:
    """The number of itemsets, and each contender's median seconds. They take turns."""
    seconds: dict[str, list[float]] = {name: [] for name in contenders}
    expected = None
    for _ in range(runs):
        for name, contender in contenders.items():
            started = time.perf_counter()
            counts = contender()
            seconds[name].append(time.perf_counter() - started)
            expected = counts if expected is None else expected
            if counts != expected:
                raise SystemExit(f"{name} disagrees: {len(counts):,} itemsets against {len(expected):,}.")
    return len(expected or ()), {name: median(times) for name, times in seconds.items()}


def main() -> None:
    engines = {"spark": on_spark, "postgres": on_postgres}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--engine", choices=engines, action="append", help="by default, both")
    parser.add_argument("--baskets", type=int, default=1_000_000, help="in the made-up shop")
    parser.add_argument("--runs", type=int, default=1, help="the median is shown")
    arguments = parser.parse_args()

    print("| engine | data | count | itemsets | contender | seconds | times fimsql's |\n|" + " --- |" * 7)
    with tempfile.TemporaryDirectory(prefix="fimsql-") as scratch:
        generate(small := Path(scratch, "small.parquet"), WARM_UP_BASKETS)
        loads = list(workloads(Path(scratch), arguments.baskets))
        for engine in arguments.engine or engines:
            with engines[engine](small, 10) as contenders:  # so that nobody pays for a cold JVM
                race(contenders, 1)
            for title, rows, count in loads:
                with engines[engine](rows, count) as contenders:
                    itemsets, seconds = race(contenders, arguments.runs)
                for name, taken in seconds.items():
                    figures = f"{count:,} | {itemsets:,} | {name} | {taken:.1f} | {taken / seconds['fimsql']:.2f}"
                    print(f"| {engine} | {title} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
