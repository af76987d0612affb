"""Groceries' rules through everything that people hold, which goes back to them as it came."""

import contextlib
import sqlite3
from urllib.parse import quote

import duckdb
import pytest
from conftest import need

import fimsql
from engines.servers import Site

# Pairs alone give thousands of rules to carry back. Deeper passes are the same whatever holds the connection.
PAIRS = {"min_support": 0.001, "max_length": 2}
SALES = {"basket": "basket", "item": "item", **PAIRS}


@pytest.fixture(scope="module")
def lines(shared):
    baskets = (shared / "groceries.csv").read_text().splitlines()
    return [(number, item.strip()) for number, basket in enumerate(baskets) for item in basket.split(",")]


@pytest.fixture(scope="module")
def check(shared):
    with fimsql.mine(shared / "groceries.csv", layout="baskets", **PAIRS) as found:
        expected = found.rules(0).fetchall()
    assert len(expected) == 5962

    def check(connection, source="sales", inside=True, **options):
        with fimsql.mine(source, connection=connection, **SALES, **options) as found:
            assert found.rules(0).fetchall() == expected
            assert inside == (found._data.ws.engine.remote is None)

    return check


def through_sqlalchemy(how, url, stack):
    import sqlalchemy
    from sqlalchemy.orm import Session

    engine = sqlalchemy.create_engine(url)
    stack.callback(engine.dispose)
    held = {
        "engine": lambda: engine,
        "connection": lambda: stack.enter_context(engine.connect()),
        "session": lambda: stack.enter_context(Session(engine)),
        "url": lambda: engine.url,
        "text": lambda: url,
    }[how]()
    return engine, held


@pytest.mark.postgres
class TestPostgres:
    @pytest.fixture(autouse=True)
    def sales(self, pg, lines):
        pg.execute("CREATE TABLE sales (basket integer, item text)")
        with pg.cursor().copy("COPY sales FROM STDIN") as copy:
            for line in lines:
                copy.write_row(line)

    @pytest.mark.parametrize(
        ("driver", "how"),
        [
            ("psycopg", "engine"),
            ("psycopg2", "connection"),
            ("psycopg", "session"),
            ("psycopg", "url"),
            ("psycopg2", "text"),
        ],
    )
    def test_sqlalchemy(self, postgres_url, check, driver, how):
        need(driver, driver)
        with contextlib.ExitStack() as stack:
            engine, held = through_sqlalchemy(how, postgres_url.replace(":", f"+{driver}:", 1), stack)
            check(held)
            check(held, inside=False, pull=True)
            assert engine.pool.checkedout() == (how in ("connection", "session"))

    def test_a_pooled_connection_is_held_until_the_result_closes(self, postgres_url):
        with contextlib.ExitStack() as stack:
            engine, _ = through_sqlalchemy("engine", postgres_url.replace(":", "+psycopg:", 1), stack)
            with engine.connect() as connection:
                before = connection.exec_driver_sql("SHOW ALL").fetchall()
            with pytest.raises(fimsql.SourceError):
                fimsql.mine("sales", connection=engine, basket="basket", item="absent")
            with fimsql.mine("sales", connection=engine, basket="basket", item="item", max_length=1):
                assert engine.pool.checkedout() == 1
            with engine.connect() as connection:
                assert engine.pool.checkedin() == 0  # so it is the same one
                assert connection.exec_driver_sql("SHOW ALL").fetchall() == before
                temporary = "SELECT count(*) FROM pg_class WHERE relpersistence = 't'"
                assert connection.exec_driver_sql(temporary).scalar() == 0

    @pytest.mark.parametrize("driver", ["psycopg2", "adbc_driver_postgresql.dbapi"])
    def test_other_drivers(self, pg, postgres_url, check, driver):
        need(driver.partition(".")[0], driver)
        with contextlib.closing(pytest.importorskip(driver).connect(postgres_url)) as connection:
            with pytest.raises(fimsql.FimsqlError, match="absent"):
                fimsql.mine("sales", connection=connection, where="absent", **SALES)
            check(connection)
            check(connection, inside=False, pull=True)
            with connection.cursor() as cursor:
                cursor.execute("DELETE FROM sales WHERE basket > 0")
                with pytest.raises(fimsql.FimsqlError, match="absent" if driver == "psycopg2" else "Commit or roll"):
                    fimsql.mine("sales", connection=connection, where="absent", **SALES)
                cursor.execute("SELECT count(DISTINCT basket) FROM sales")
                assert cursor.fetchall() == [(1,)]
            connection.rollback()
        assert pg.execute("SELECT count(DISTINCT basket) FROM sales").fetchall() == [(9835,)]

    def test_ibis(self, pg, check):
        need("ibis", "ibis-framework")
        import ibis

        backend = ibis.postgres.from_connection(pg)
        sales = backend.table("sales")
        check(backend)
        check(None, sales.filter(sales.basket >= 0))
        check(None, sales, inside=False, pull=True)


def test_duckdb_behind_ibis(lines, check):
    need("ibis", "ibis-framework")
    import ibis

    with duckdb.connect() as connection:
        backend = ibis.duckdb.from_connection(connection)
        local = ibis.memtable(lines, columns=["basket", "item"])
        backend.create_table("sales", local)
        check(backend)
        check(None, backend.table("sales").semi_join(local, "basket"))
        check(None, local)


@pytest.fixture
def lite(tmp_path, lines):
    with contextlib.closing(sqlite3.connect(tmp_path / "shop.db")) as connection, connection:
        connection.execute("CREATE TABLE sales (basket INTEGER, item TEXT)")
        connection.executemany("INSERT INTO sales VALUES (?, ?)", lines)
    return tmp_path / "shop.db"


def test_sqlite_behind_sqlalchemy_and_adbc(lite, check):
    need("adbc_driver_sqlite", "adbc-driver-sqlite")
    import adbc_driver_sqlite.dbapi

    with contextlib.ExitStack() as stack:
        engine, _ = through_sqlalchemy("engine", f"sqlite:///{lite}", stack)
        for held in (engine, stack.enter_context(adbc_driver_sqlite.dbapi.connect(str(lite)))):
            with pytest.raises(fimsql.OptionError, match="pull=True"):
                check(held)
            check(held, inside=False, pull=True)
        check(engine.url, inside=False)
        assert engine.pool.checkedout() == 0


@pytest.mark.mariadb
def test_mariadb(mariadb, lines, check):
    import pymysql

    url = f"://ann@/shop?unix_socket={quote(mariadb['unix_socket'])}"
    with pymysql.connect(**mariadb) as connection, contextlib.ExitStack() as stack:
        connection.cursor().execute("CREATE OR REPLACE TABLE sales (basket INT, item TEXT)")
        connection.cursor().executemany("INSERT INTO sales VALUES (%s, %s)", lines)
        connection.commit()
        with pytest.raises(fimsql.OptionError, match="pull=True"):
            check(f"mysql{url}")
        for held in (
            connection,
            f"mysql{url}",
            f"mariadb{url}",
            through_sqlalchemy("engine", f"mysql+pymysql{url}", stack)[0],
        ):
            check(held, inside=False, pull=True)
        with connection.cursor() as cursor:
            cursor.execute("SELECT @@in_transaction")
            assert cursor.fetchall() == ((0,),)


@pytest.mark.clickhouse
def test_clickhouse(clickhouse, lines, check):
    Site("clickhouse", clickhouse).table("sales", {"basket": "INTEGER", "item": "VARCHAR"}, lines)
    check(clickhouse)
    check(f"chdb://memory/{clickhouse.database}", inside=False, pull=True)


@pytest.mark.snowflake
def test_snowpark(snowflake, lines, check):
    need("snowflake.snowpark", "snowflake-snowpark-python")
    from snowflake.snowpark import Session

    Site("snowflake", snowflake).table("sales", {"basket": "INTEGER", "item": "VARCHAR"}, lines[:1])
    snowflake._duck_conn.execute(
        "CREATE OR REPLACE TABLE SALES AS SELECT unnest(?) AS BASKET, unnest(?) AS ITEM",
        list(map(list, zip(*lines, strict=True))),
    )
    vars(snowflake).update(_session_parameters={}, _telemetry=None, session_id=1)  # which the emulator lacks
    session = Session.builder.configs({"connection": snowflake}).create()
    check(session)
    check(None, session.table("sales"), inside=False, pull=True)
