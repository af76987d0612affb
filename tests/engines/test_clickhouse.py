"""Where ClickHouse differs without a word. A template's SELECT must mean there what it means in DuckDB."""

import duckdb
import pytest

import fimsql
from engines.servers import Site
from fimsql.db.engines.clickhouse import ClickHouse

pytestmark = pytest.mark.clickhouse

TRAPS = {
    "a shift of a small integer": "SELECT CAST(1 AS BIGINT) << 40 AS wide, 1 << (a + 20) AS wider FROM t ORDER BY a",
    "bits": "SELECT a & 2 AS bit FROM t ORDER BY a",
    "whole division": "SELECT divide(a + 6, 2) AS half FROM t ORDER BY a",
    "a left join": "SELECT t.a, u.a AS other FROM t LEFT JOIN t AS u ON u.a = t.a + 1 ORDER BY 1",
    "the least of nothing": "SELECT min(a) AS low, max(a) AS high, sum(a) AS total FROM t WHERE a > 9",
    "a row with no partner": "SELECT a FROM t WHERE NOT EXISTS (SELECT 1 FROM t AS u WHERE u.a = t.a + 1)",
    "an alias named like a column": "SELECT a + 1 AS a, a * 10 AS tens FROM t WHERE a = 1",
    "two unnests of one list": "SELECT count(*) AS n FROM (SELECT l, unnest(l) AS x "
    "FROM (SELECT l, unnest(l) AS y FROM lists) AS once) AS twice",
    "an element with its place": "SELECT unnest(l) AS x, generate_subscripts(l, 1) AS place FROM lists ORDER BY 2",
    "letters beyond ASCII": "SELECT lower('ÉCLAIR') AS low, upper('é') AS up, length('é') AS n",
    "a difference of counts": "SELECT count(*) - 5 AS fewer FROM t",
    "a double as a decimal": "SELECT CAST(CAST(CAST('2.29' AS DOUBLE) AS DECIMAL(38, 8)) AS DOUBLE) AS price",
    "a double from text": "SELECT CAST('0.07' AS DOUBLE) * 100 AS share",
    "a cast of NULL": "SELECT CAST(u.a AS BIGINT) AS a FROM t LEFT JOIN t AS u ON u.a = t.a + 9",
}


@pytest.mark.parametrize("trap", TRAPS)
def test_it_means_what_it_means_in_duckdb(clickhouse, trap):
    with duckdb.connect() as local:
        for run in (local.execute, lambda sql: clickhouse.command(sql.replace(" AS ", " ENGINE = Memory AS ", 1))):
            run("CREATE TABLE t AS SELECT CAST(1 AS INTEGER) AS a UNION ALL SELECT 2 UNION ALL SELECT 3")
            run("CREATE TABLE lists AS SELECT [5, 6, 7] AS l")
        engine = ClickHouse(clickhouse)
        assert engine.fetch(engine.dialect.translate(TRAPS[trap])) == local.execute(TRAPS[trap]).fetchall()


def test_the_users_select_keeps_clickhouses_own_meaning(clickhouse):
    site = Site("clickhouse", clickhouse)
    site.run("CREATE TABLE sales ENGINE = Memory AS SELECT number AS basket FROM numbers(2)")
    settings = site.run("SELECT name, value FROM system.settings")
    select = (
        "SELECT s.basket AS basket, u.basket AS item FROM sales AS s LEFT JOIN sales AS u ON u.basket = s.basket + 9"
    )
    site.run(f"CREATE VIEW joined AS {select}")
    for source in (select, "joined"):
        for pull in (False, True):
            with fimsql.mine(source, connection=clickhouse, basket="basket", item="item", pull=pull) as found:
                assert found.itemsets().fetchall() == [([0], 1, 2, 1)]
    assert site.run("SELECT name, value FROM system.settings") == settings


@pytest.mark.parametrize(
    "item",
    [
        "toLowCardinality(toString(number % 2))",
        "toUInt64(number % 2) + 18446744073709551614",
        "CAST(number % 2 AS Enum8('tea' = 0, 'jam' = 1))",
        "toFixedString(toString(number % 2), 1)",
        "toDate('2024-01-01') + number % 2",
        "toDecimal64(number % 2, 2)",
        "number % 2 = 0 OR false",
    ],
)
def test_items_of_other_types(clickhouse, item):
    source = f"SELECT reinterpretAsUUID(MD5(toString(intDiv(number, 2)))) AS basket, {item} AS item FROM numbers(6)"
    found = []
    for pull in (False, True):
        with fimsql.mine(source, connection=clickhouse, basket="basket", item="item", pull=pull) as mined:
            found.append(mined.itemsets().fetchall())
    assert found[0] == found[1] and [row[2] for row in found[0]] == [3, 3, 3]
