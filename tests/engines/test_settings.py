"""A session's settings change no answer, and a URL's settings mean what they say."""

import contextlib
import signal
import subprocess
import sys
import threading
from urllib.parse import quote

import pytest
from conftest import ROOT, need

import fimsql
from engines.servers import Site, on

#: Basket, item, day, customer and amount.
ROWS = [
    (basket, item, f"2024-01-{basket + 10}", basket % 3, (basket + 1) / 7)
    for basket in range(12)
    for item in ("tea", "Tea", "a\\b", "tn", "jam")[basket % 2 : 3 + basket % 3]
]
KINDS = {"basket": "INTEGER", "item": "VARCHAR", "day": "DATE", "customer": "INTEGER", "amount": "DOUBLE"}


def answers(connection, **more):
    data = {"source": "sales", "connection": connection, **more}
    tables = (
        fimsql.rules(**data, basket="basket", item="item", max_length=3),
        fimsql.itemsets(**data | {"source": "SELECT day, amount FROM sales"}, layout="attributes", min_count=2),
        fimsql.sequences(**data, customer="customer", time="day", item="item", max_length=2, max_gap="3d"),
    )
    with contextlib.ExitStack() as stack:
        found = [stack.enter_context(table).fetchall() for table in tables]
    assert all(len(rows) > 3 for rows in found)
    return found


SETTINGS = {
    "duckdb": "default_order = 'desc', default_null_order = 'nulls_first', integer_division = true, "
    "default_collation = 'nocase', preserve_insertion_order = false, ieee_floating_point_ops = false",
    "postgres": "extra_float_digits = -10, DateStyle = 'German', standard_conforming_strings = off, "
    "array_nulls = off, transform_null_equals = on",
    "clickhouse": "join_default_strictness = 'ANY', count_distinct_implementation = 'uniq', transform_null_in = 1, "
    "aggregate_functions_null_for_empty = 1, empty_result_for_aggregation_by_empty_set = 1, extremes = 1, "
    "enable_positional_arguments = 0, date_time_output_format = 'unix_timestamp', "
    "additional_result_filter = '1 = 0', limit = 2, offset = 1",
}


@on(*SETTINGS)
def test_odd_settings_change_no_answer(site):
    site.table("sales", KINDS, ROWS)
    ways = [{}] if site.name == "duckdb" else [{}, {"pull": True}]
    expected = [answers(site.connection, **way) for way in ways]
    try:
        for setting in SETTINGS[site.name].split(", "):
            site.run(f"SET {setting}")
        assert [answers(site.connection, **way) for way in ways] == expected
    finally:
        for setting in SETTINGS["clickhouse"].split(", ") if site.name == "clickhouse" else ():  # chDB has one session
            site.run(f"SET {setting.split()[0]} = DEFAULT")


def test_a_script_refuses_items_that_a_collation_merges(con):
    Site("duckdb", con).table("sales", KINDS, ROWS)
    options = {"basket": "basket", "max_length": 1, "as_": "select"}
    expected = con.execute(fimsql.sql("itemsets", "sales", item="item", **options)).fetchall()
    con.execute("SET default_collation = 'nocase'")
    with pytest.raises(Exception, match="collation"):
        con.execute(fimsql.sql("itemsets", "sales", item="item", **options)).fetchall()
    source = 'SELECT basket, item COLLATE "binary" AS item FROM sales'
    assert con.execute(fimsql.sql("itemsets", source, item="item", **options)).fetchall() == expected


@on("clickhouse")
def test_clickhouse_gives_all_rows_or_an_error(site):
    site.fill([[1, 2, 3]] * 2)
    client, data = site.connection, {"connection": site.connection, "basket": "basket", "item": "item"}
    client.query_limit = 2
    for pull in (False, True):
        with fimsql.itemsets("sales", pull=pull, **data) as found:
            assert len(found.fetchall()) == 7 and client.query_limit == 2
    site.run("SET max_rows_to_group_by = 1, group_by_overflow_mode = 'any', max_block_size = 1")
    try:
        with pytest.raises(fimsql.EngineError, match="Limit for rows to GROUP BY"):
            fimsql.itemsets("sales", **data)
    finally:
        site.run("SET max_rows_to_group_by = DEFAULT, group_by_overflow_mode = DEFAULT, max_block_size = DEFAULT")


@pytest.mark.clickhouse
def test_a_read_only_clickhouse_user_can_pull():
    need("chdb", "chdb")
    program = """
import clickhouse_connect, fimsql
client = clickhouse_connect.get_client(dsn="chdb://memory")
client.command("SET readonly = 1")  # which cannot be undone, so this is a process of its own
client.server_settings["readonly"] = client.server_settings["readonly"]._replace(value="1")
source = "SELECT number AS b, 7 AS i FROM numbers(2)"
print(fimsql.itemsets(source, connection=client, pull=True, basket="b", item="i").fetchall())
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True, cwd=ROOT) == "[([7], 1, 2, 1.0)]\n"


@on("clickhouse")
@pytest.mark.parametrize("cause", ["Ctrl-C", "a timeout"])
def test_one_kill_is_sent_though_it_is_denied(site, monkeypatch, cause):
    """chDB has no rights and no network, so the client stands in for a server that is slow and denies the KILL."""
    from clickhouse_connect.driver.exceptions import DatabaseError, OperationalError

    site.fill([[1]])
    kills, command = [], site.connection.command

    def slow(sql, **settings):
        if sql.startswith("KILL"):
            kills.append(sql)
            raise DatabaseError("Not enough privileges")
        if sql.startswith("CREATE") and cause == "a timeout":
            raise OperationalError("Read timed out")
        if sql.startswith("CREATE"):
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
            threading.Event().wait(0.5)
        return command(sql, **settings)

    monkeypatch.setattr(site.connection, "command", slow)
    with pytest.raises(KeyboardInterrupt if cause == "Ctrl-C" else fimsql.EngineError):
        fimsql.itemsets("sales", connection=site.connection, basket="basket", item="item")
    assert len(kills) == 1


@pytest.mark.mariadb
def test_mysql_gives_all_rows(mariadb):
    import pymysql

    source = "SELECT 1 AS b, 1 AS i UNION SELECT 2, 1 UNION SELECT 3, 1"
    with pymysql.connect(**mariadb, init_command="SET sql_select_limit = 2") as connection:
        with fimsql.itemsets(source, connection=connection, pull=True, basket="b", item="i") as found:
            assert found.fetchall() == [([1], 1, 3, 1)]
        assert connection.cursor().execute(source) == 2


@pytest.mark.mariadb
def test_false_in_a_mysql_url_is_false(mariadb, monkeypatch):
    import pymysql

    given, connect = {}, pymysql.connect
    monkeypatch.setattr(pymysql, "connect", lambda **settings: given.update(settings) or connect(**settings))
    url = f"mysql://ann@/shop?unix_socket={quote(mariadb['unix_socket'])}&ssl_disabled=false&password=123"
    fimsql.itemsets("SELECT 1 AS b, 1 AS i", connection=url, pull=True, basket="b", item="i").close()
    assert given["ssl_disabled"] is False and given["password"] == "123"


@on("snowflake")
def test_snowflakes_settings(site):
    import snowflake.connector

    site.fill([[1], [1]])
    given, limits, connect = {}, [], snowflake.connector.connect
    url, columns = "snowflake://ann@account/shop/public?role=123", {"basket": "basket", "item": "item"}
    with pytest.MonkeyPatch.context() as monkeypatch:  # undone before the emulator undoes its own patch
        monkeypatch.setattr(snowflake.connector, "connect", lambda **more: given.update(more) or connect(**more))
        found = fimsql.itemsets("sales", connection=f"{url}&ocsp_fail_open=false&login_timeout=5", **columns)
        assert given["ocsp_fail_open"] is False and (given["login_timeout"], given["role"]) == (5, "123")
        # The emulator has no ROWS_PER_RESULTSET, so this can only see that the limit is lifted.
        cursor = type(site.connection.cursor())
        execute = cursor.execute
        monkeypatch.setattr(cursor, "execute", lambda *sql, **more: limits.append(more) or execute(*sql, **more))
        assert found.fetchall() == [([1], 1, 2, 1)] and {"_statement_params": {"ROWS_PER_RESULTSET": 0}} in limits
        found.close()
    with pytest.raises(fimsql.OptionError, match="ocsp_fail_open must be true, false"):
        fimsql.itemsets("sales", connection=f"{url}&ocsp_fail_open=never", **columns)


@on("spark")
def test_a_spark_setting_that_would_change_the_meaning_is_refused(site):
    site.run("SET spark.sql.orderByOrdinal = false")
    try:
        with pytest.raises(fimsql.OptionError, match="orderByOrdinal=true"):
            fimsql.itemsets("SELECT 1 AS b, 1 AS i", connection=site.connection, basket="b", item="i")
    finally:
        site.run("RESET spark.sql.orderByOrdinal")


@pytest.mark.spark
def test_spark_connect_with_checkpoints_but_no_cache(spark_url, monkeypatch):
    """As on Databricks' serverless compute."""
    import pyspark

    if pyspark.__version__.startswith("3"):
        pytest.skip("Spark Connect is served from version 4")
    from pyspark.sql.connect.dataframe import DataFrame

    def refused(*_):
        raise RuntimeError("[NOT_SUPPORTED_WITH_SERVERLESS] PERSIST TABLE is not supported on serverless compute.")

    monkeypatch.setattr(DataFrame, "persist", refused)
    with fimsql.items("SELECT 1 AS b, 7 AS i", connection=spark_url, basket="b", item="i") as found:
        assert found.fetchall() == [(7, 1, 1)]
