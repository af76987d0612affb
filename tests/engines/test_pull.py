"""`pull=True`, on SQLite as the database that fimsql cannot mine inside."""

import contextlib
import sqlite3

import pytest
from conftest import run

import fimsql
from fimsql.db import pull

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
    monkeypatch.setattr(pull, "BATCH_ROWS", 2)
    asked = []
    lite.set_trace_callback(asked.append)
    options = {"where": "store GLOB 'n*'", "by": "upper(store)", "value": "price", "labels": "names"}
    with fimsql.mine("order", connection=lite, pull=True, **SALES, **options) as found:
        assert found.itemsets().fetchall() == [
            ("N", 2, ["007"], 1, 2, 1, 2, ["Bond"]),
            ("N", 2, ["7"], 1, 2, 1, 2.5, ["7"]),
            ("N", 2, ["007", "7"], 2, 2, 1, 4.5, ["Bond", "7"]),
        ]
        assert " 4 " in found.summary()  # the baskets before `where`
        with pytest.raises(fimsql.OptionError, match="nothing is written back"):
            found.itemsets().save("kept")
    (copy,) = [sql for sql in asked if "price" in sql]
    assert "GLOB" in copy and "secret" not in copy and "*," not in copy
    assert lite.execute("SELECT 1").fetchall() == [(1,)]


@pytest.mark.parametrize(
    ("values", "items"),
    [((1, 1, 2, 2), [1, 2]), ((1, 1, 2.5, 2.5), [1.0, 2.5]), ((1, 1, "a", "a"), ["1", "a"]), ((None, None, 3, 3), [3])],
)
def test_a_type_comes_from_all_the_values(lite, monkeypatch, values, items):
    monkeypatch.setattr(pull, "BATCH_ROWS", 2)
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
