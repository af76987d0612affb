"""False findings in data that keeps what a real shop has (sizes, seasons, launches and regulars), but has no link."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from pathlib import Path

import duckdb

import fimsql
from benchmarks.timing import markdown
from benchmarks.workloads import PUBLIC

#: Each gives basket, customer, time and item; and has a count for the rules, which need a threshold.
SETS = {
    "Online Retail": ("SELECT InvoiceNo, CustomerID, InvoiceDate, StockCode FROM '{0}/online_retail.parquet'", 120),
    "Journey": (
        "SELECT basket_id, household_id, transaction_timestamp, product_id FROM '{0}/journey_transactions.parquet'",
        30,
    ),
    "Groceries_dataset.csv": (
        "SELECT Member_number || ' ' || Date, Member_number, strptime(Date, '%d-%m-%Y'), itemDescription "
        "FROM read_csv('{0}/Groceries_dataset.csv', all_varchar = true)",
        5,
    ),
}
#: For each: the rows among which the items are permuted, and whether two odd customers are added.
NULLS = {
    "among all rows": ("time IS NULL", False),
    "within weeks": ("date_trunc('week', time)", False),
    "within weeks, with a bot and a regular": ("date_trunc('week', time)", True),
}
QUESTIONS = ("findings", "rules --significant", "compare", "substitutes")
SEEDS = 20

_PERMUTE = """
CREATE OR REPLACE TABLE permuted AS
SELECT basket, customer, time, item
FROM (SELECT basket, customer, time FROM sales ORDER BY {block}, rowid)
POSITIONAL JOIN (SELECT item FROM sales ORDER BY {block}, hash(hash(rowid) // 2 + {seed}))"""
# The bot has 60,000 baskets of one item. The regular buys the same three items 45 times, at random times.
_ADD = """
INSERT INTO permuted
WITH picks AS (
    SELECT time, item, row_number() OVER (ORDER BY hash(hash(rowid) // 2 + {seed})) - 1 AS pick FROM permuted
)
SELECT 'bot ' || n, 'bot', time, item
FROM (SELECT range AS n, range % {rows} AS pick FROM range(60000)) JOIN picks USING (pick)
UNION ALL
SELECT 'regular ' || visit.pick, 'regular', visit.time, habit.item
FROM (FROM picks WHERE pick < 45) AS visit, (FROM picks WHERE pick BETWEEN 100 AND 102) AS habit"""


def permuted(name: str, null: str, seeds: int = SEEDS, folder: Path = PUBLIC) -> Iterator[fimsql.Source]:
    block, odd_customers = NULLS[null]
    with duckdb.connect() as connection:
        connection.execute(
            "CREATE TABLE sales AS SELECT CAST(b AS VARCHAR) AS basket, CAST(c AS VARCHAR) AS customer, "
            f"CAST(t AS TIMESTAMP) AS time, i AS item FROM ({SETS[name][0].format(folder)}) AS s(b, c, t, i) "
            "ORDER BY ALL"
        ).fetchall()
        ((rows,),) = connection.execute("SELECT count(*) FROM sales").fetchall()
        for seed in range(seeds):
            for statement in (_PERMUTE, *[_ADD] * odd_customers):
                connection.execute(statement.format(block=block, seed=seed, rows=rows)).fetchall()
            columns = {"basket": "basket", "item": "item", "customer": "customer", "time": "time"}
            yield fimsql.Source("permuted", connection=connection, **columns)  # type: ignore[arg-type]


def ask(question: str, name: str, source: fimsql.Source) -> list[object]:
    """What it reports. An item that is new or gone in the second half of a year really is so, and does not count."""
    count = SETS[name][1]
    if question == "findings":
        table = fimsql.findings(source)
    elif question == "rules --significant":
        table = fimsql.rules(source, 0, min_count=count, max_length=2, significant=0.05)
    elif question == "compare":
        table = fimsql.compare(source, between="month(time) > 6", min_count=count)
    else:
        table = fimsql.substitutes(source)
    with table:
        return [row for row in table if row[1]]


def table(seeds: int = SEEDS) -> str:
    """For each question, the runs in which it reported anything. The last two are asked only under the hardest null."""
    rows = []
    for name in SETS:
        for null, (_, odd_customers) in NULLS.items():
            asked = QUESTIONS if odd_customers else QUESTIONS[:2]
            runs = [[bool(ask(each, name, source)) for each in asked] for source in permuted(name, null, seeds)]
            fooled = [str(sum(column)) for column in zip(*runs, strict=True)]
            rows.append([name, null, *fooled, *[""] * (len(QUESTIONS) - len(asked))])
            print(*rows[-1], sep=" | ", file=sys.stderr, flush=True)
    return markdown(["data", "items permuted", *(f"`{each}`" for each in QUESTIONS)], rows)
