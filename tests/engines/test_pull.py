"""`pull=True`, on SQLite as the database that fimsql cannot mine inside."""

import contextlib
import sqlite3

import pytest
from conftest import need, run

import fimsql
from fimsql.db.remotes import dbapi

SALES = {"basket": "order id", "item": "item", "min_count": 2}


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "my shop?.db"
    rows = [(1, "007", "n", 1), (1, "7", "n", 2.5), (2, "007", "n", 1), (2, "7", "n", None), (3, "007", "s", 9)]
    with contextlib.closing(sqlite3.connect(path)) as connection, connection:
        connection.execute('CREATE TABLE "order" ("Order Id", item, store, price, secret)')
        connection.executemany(
            "INSERT INTO \"order\" VALUES (?, ?, ?, ?, x'ff')", [*rows, (4, None, "s", 0), (None, "7", "s", 1)]
        )
        connection.execute("CREATE TABLE names AS SELECT '007' AS item, 'Bond' AS name")
    return path


@pytest.fixture
def lite(path):
    with contextlib.closing(sqlite3.connect(path)) as connection:
        yield connection


def test_a_sqlite_file_is_pulled_unasked_and_left_as_it_was(path):
    before = path.read_bytes()
    done = run("itemsets", "order", "--db", path, "--basket", "order id", "--item", "item", "--min-count", 3)
    assert done.stdout.splitlines()[1:] == ['"[""007""]",1,3,0.75']
    assert path.read_bytes() == before


def test_a_connection_is_pulled_only_when_asked(lite):
    with pytest.raises(fimsql.OptionError, match="pull=True"):
        fimsql.mine("order", connection=lite, **SALES)
    with pytest.raises(fimsql.OptionError, match="not given"):
        fimsql.mine([["a"]], pull=True)


def test_only_what_is_needed_leaves_the_database(lite, monkeypatch):
    monkeypatch.setattr(dbapi, "BATCH_ROWS", 2)
    asked = []
    lite.set_trace_callback(asked.append)
    options = {"where": "store GLOB 'n*'", "by": "upper(store)", "value": "price", "labels": "names"}
    with fimsql.mine("order", connection=lite, pull=True, **SALES, **options) as found:
        assert found.itemsets().fetchall() == [
            ("N", 2, ["007"], 1, 2, 1, 2, ["Bond"]),
            ("N", 2, ["7"], 1, 2, 1, 2.5, ["7"]),
            ("N", 2, ["007", "7"], 2, 2, 1, 4.5, ["Bond", "7"]),
        ]
        assert " 4 " in found.summary  # the baskets before `where`
    (copy,) = [sql for sql in asked if "price" in sql]
    assert "GLOB" in copy and "secret" not in copy and "*," not in copy
    assert lite.execute("SELECT 1").fetchall() == [(1,)]


@pytest.mark.parametrize(
    ("values", "items"),
    [((1, 1, 2, 2), [1, 2]), ((1, 1, 2.5, 2.5), [1.0, 2.5]), ((1, 1, "a", "a"), ["1", "a"]), ((None, None, 3, 3), [3])],
)
def test_a_type_comes_from_all_the_values(lite, monkeypatch, values, items):
    monkeypatch.setattr(dbapi, "BATCH_ROWS", 2)
    lite.execute("CREATE TABLE t (basket, item)")
    lite.executemany("INSERT INTO t VALUES (?, ?)", enumerate(values))
    with fimsql.mine(
        "SELECT * FROM t;", connection=lite, pull=True, basket="basket", item="item", min_count=2
    ) as found:
        assert repr([row[0][0] for row in found.itemsets()]) == repr(items)
    assert lite.in_transaction


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ({"source": "absent"}, "no such table"),
        ({"item": "iten"}, "Did you mean"),
        ({"where": "1) OR (1"}, "where"),
        ({"item": None}, "secret"),
    ],
)
def test_mistakes(path, mistake, message):
    with pytest.raises(fimsql.FimsqlError, match=message):
        fimsql.mine(**{"source": "order", **SALES, **mistake}, connection=path)


def test_other_layouts_and_no_rows(path):
    with fimsql.mine("order", connection=path, layout=fimsql.Attributes(["store"]), min_count=4) as found:
        assert found.itemsets().fetchall() == [(["store=n"], 1, 4, 4 / 7)]
    with fimsql.mine("order", connection=path, where="0", **SALES) as found:
        assert found.baskets == 0


def test_a_value_is_computed_before_it_is_pulled():
    with contextlib.closing(sqlite3.connect(":memory:")) as connection:
        connection.execute("CREATE TABLE sales AS SELECT 1 AS basket, 'tea' AS item, 3 AS qty, 2.5 AS price")
        options = {"basket": "basket", "item": "item", "min_count": 1, "value": "qty * price"}
        with fimsql.mine("sales", connection=connection, pull=True, **options) as found:
            assert found.itemsets().fetchall() == [(["tea"], 1, 1, 1.0, 7.5)]


class Wrapped:
    """As a pool or a tracing library hands a connection out."""

    def __init__(self, connection):
        self.cursor = connection.cursor


@pytest.mark.mariadb
@pytest.mark.parametrize("held", ["plain", "subclassed", "wrapped"])
def test_mysql_takes_double_quotes_for_text(mariadb, held):
    import pymysql

    kind = type("Traced", (pymysql.Connection,), {}) if held == "subclassed" else pymysql.Connection
    with kind(**mariadb) as connection:
        connection.cursor().execute("CREATE OR REPLACE TABLE sales (`order id` INT, item TEXT)")
        connection.cursor().execute("INSERT INTO sales VALUES (1, 'tea'), (2, 'tea'), (3, 'Tea ')")
        given = Wrapped(connection) if held == "wrapped" else connection
        with fimsql.mine("sales", connection=given, pull=True, **SALES) as found:
            assert found.itemsets().fetchall() == [(["tea"], 1, 2, 2 / 3)]


def test_a_wrapped_connection_that_takes_double_quotes(lite):
    with fimsql.mine('"order"', connection=Wrapped(lite), pull=True, **SALES | {"item": "item || '!'"}) as found:
        assert found.itemsets().fetchall()[0] == (["007!"], 1, 3, 0.75)


def test_arrays_that_come_as_numpys():
    need("numpy", "numpy")
    import numpy

    sqlite3.register_converter("words", lambda text: numpy.array(text.decode().split()))
    with contextlib.closing(sqlite3.connect(":memory:", detect_types=sqlite3.PARSE_DECLTYPES)) as connection:
        connection.executescript("CREATE TABLE carts (cart words); INSERT INTO carts VALUES ('tea jam'), ('tea')")
        with fimsql.mine("carts", connection=connection, pull=True, layout="lists", item="cart", min_count=1) as found:
            assert [row[0] for row in found.itemsets()] == [["tea"], ["jam"], ["jam", "tea"]]


def test_saved_rules_are_pulled_too(path, lite):
    with lite:
        lite.execute("""CREATE TABLE kept AS SELECT '["7"]' AS antecedent, '["007"]' AS consequent""")
    done = run("score", "order", "--db", path, "--basket", "order id", "--item", "item", "--rules", "kept")
    assert done.stdout.splitlines()[1].startswith('"[""7""]","[""007""]",2,')


def test_sqlites_times_are_text(lite):
    lite.execute("CREATE TABLE t AS SELECT 1 AS who, '2025-01-02 10:00:00' AS at, 'a' AS item")
    lite.execute("INSERT INTO t VALUES (1, '2025-01-04 22:00:00', 'b')")
    with fimsql.next("t", connection=lite, pull=True, customer="who", time="at", item="item", min_count=1) as found:
        assert found.fetchall()[0][found.columns.index("median_wait")] == 2.5
