"""Tables, queries, frames and lists, and what is asked of them: keys, where, by and carried columns."""

import datetime
import uuid
from contextlib import closing

import duckdb
import pytest
from basket_rows import read, write
from conftest import need

from fimsql.db.connect import connect
from fimsql.db.query import WorkTable
from fimsql.sources import open_table
from fimsql.spec.errors import FimsqlError, OptionError, SourceError

ROWS = {"basket": "ID", "item": "item"}
BASKETS = [[], [" a", "b"], ["b"]]


@pytest.fixture
def con():
    con = duckdb.connect()
    con.execute("""
        CREATE TABLE sales AS FROM (VALUES
            ('1', ' a', 'x', '1,5', TIMESTAMP '2024-01-01 09:00'), ('1', 'b', 'x', '2', TIMESTAMP '2024-01-01 09:00'),
            ('2', 'b', NULL, '', TIMESTAMP '2024-01-01 10:00'), ('3', E'\\t', 'y', NULL, NULL),
            (NULL, 'c', 'y', NULL, NULL), (' ', 'c', 'y', NULL, NULL)) t(id, item, shop, price, time);
        CREATE VIEW recent AS FROM sales;
        CREATE SCHEMA other;
        CREATE TABLE other."Odd Name" AS FROM sales;
        CREATE TABLE "it's a.b ""x"" {{ 1 }}" AS FROM sales;
    """)
    yield con
    left = "SELECT table_name FROM information_schema.tables WHERE table_name LIKE 'fimsql%'"
    assert con.execute(left).fetchall() == []


@pytest.mark.parametrize(
    "source",
    [
        "SALES",
        "recent",
        'other."Odd Name"',
        'it\'s a.b "x" {{ 1 }}',
        "-- all\nSELECT * FROM sales; -- done",
        "FROM sales",
    ],
)
def test_tables_and_queries(con, source):
    found = read(source, con, **ROWS)
    assert (found.baskets, found.rows_without_basket, found.keys) == (BASKETS, 2, ("id",))


def test_a_view_is_read_once(con):
    con.execute("CREATE SEQUENCE n; CREATE VIEW moving AS SELECT nextval('n') AS id, 'a' AS item")
    assert isinstance(read("moving", con, **ROWS).table, WorkTable)


def test_only_a_table_that_cannot_change_is_read_in_place(tmp_path):
    with duckdb.connect(path := tmp_path / "shop.duckdb") as connection:
        connection.execute("CREATE TABLE sales AS SELECT 1 AS id, 2 AS item")
        assert isinstance(read("sales", connection, **ROWS).table, WorkTable)
    assert read("sales", path, **ROWS).table.reads == frozenset()


def test_relations(con):
    assert read(con.table("sales"), **ROWS).baskets == BASKETS
    assert read(con.table("sales"), con, **ROWS).baskets == BASKETS
    with pytest.raises(SourceError, match="another connection"):
        read(con.table("sales"), duckdb.connect(), **ROWS)


@pytest.mark.parametrize(("library", "method"), [("pandas", "df"), ("polars", "pl"), ("pyarrow", "to_arrow_table")])
def test_frames(con, library, method):
    need(library, library)
    frame = getattr(con.table("sales"), method)()
    assert read(frame, con, **ROWS).baskets == BASKETS
    with closing(connect(None, con.table("sales"))) as ws:
        assert ws.engine.fetch(f"SELECT count(*) FROM {open_table(ws, frame, 'labels').rows}") == [(6,)]


def test_a_stream_is_read_once(con):
    need("pyarrow", "pyarrow")
    found = read(con.table("sales").to_arrow_table().to_reader(), **ROWS, where="shop = 'x'")
    assert (len(found.baskets), found.baskets_before_where) == (1, 3)


def test_pandas_habits():
    need("pandas", "pandas")
    import pandas

    onehot = pandas.DataFrame(
        {"Milk": [True, False], "milk": [True, True], 7: [False, True]}, pandas.Index([5, 9], name="id")
    )
    for frame in (onehot, onehot.astype(pandas.SparseDtype(bool, False))):
        assert read(frame, layout="onehot").baskets == [["7", "milk"], ["Milk", "milk"]]
    assert {key for key, _ in read(onehot, layout="onehot", basket="id").rows} == {5, 9}
    rows = pandas.DataFrame({"id": [1.0, None, 2.0], "item": pandas.Categorical(["z", "a", None], ["z", "a"])})
    found = read(rows, **ROWS)
    assert (found.baskets, found.item_type, found.rows_without_basket) == ([[], ["z"]], "VARCHAR", 1)
    odd = pandas.DataFrame({"age": pandas.cut([1, 9], [0, 5]), "items": [{"a"}, frozenset("b")]})
    before = odd.copy()
    assert read(odd, layout="lists", item="items").baskets == [["a"], ["b"]]
    assert read(odd[["age"]], layout="attributes").baskets == [[], ["age=(0, 5]"]]
    assert odd.equals(before)
    pivot = pandas.DataFrame({"id": [1, 2], "item": ["a", "b"], "n": 1}).pivot_table(["n"], "id", "item")
    assert read(pivot, layout="onehot").baskets == [["a"], ["b"]]
    assert read(pandas.DataFrame([["a", "b"], ["c", None]]), layout="baskets").baskets == [["a", "b"], ["c"]]
    assert read(pandas.Series([["a"], None])).baskets == [[], ["a"]]


@pytest.mark.parametrize(
    "items",
    [("a,b", "it's é"), (1, 2**62), (0.1, 2.5), (datetime.date(2024, 1, 1),), (uuid.UUID(int=1),), ("NA", "null")],
)
def test_lists_of_baskets_keep_their_types(items):
    found = read([list(items), set(items[:1]), (None, float("nan")), []])
    assert found.baskets == sorted([[], [], [items[0]], list(items)])


def test_odd_lists():
    assert read(iter([[1, "a"], [" "]])).baskets == [[], ["1", "a"]]
    assert read([{"id": 1, "item": "a"}, {"id": 1, "item": "b"}], **ROWS).baskets == [["a", "b"]]
    for wrong in (["milk", "tea"], [[["nested"]]], {"a": [1]}, 7):
        with pytest.raises(SourceError):
            read(wrong)


def test_where_and_by(con):
    found = read("sales", con, **ROWS, where="sales.item = 'b' -- only b", by=("Shop", "hour(time)"))
    assert set(found.rows) == {("1", "x", 9, "b"), ("2", None, 10, "b")}
    assert (found.segments, found.baskets_before_where) == (("shop", "hour(time)"), 3)


def test_carried_columns(con):
    carry = {"label": "id", "value": "price", "customer": "shop", "time": "time"}
    found = read("sales", con, **ROWS, carry=carry, where="item = ' a'")
    assert found.rows == [("1", 1.5, "x", datetime.datetime(2024, 1, 1, 9), "1", " a")]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"item": "items"}, "Did you mean 'item'"),
        ({"where": "shopp = 'x'"}, "Did you mean 'shop'"),
        ({"where": "true; DROP TABLE sales"}, "one SQL expression"),
        ({"where": "true) OR (true"}, "syntax error"),
        ({"where": "true LIMIT 1"}, "syntax error"),
        ({"by": ("shopp",)}, "Did you mean 'shop'"),
        ({"by": ("count(*)",)}, "aggregate"),
        ({"by": ("shop, time",)}, "one SQL expression"),
        ({"carry": {"value": "shop"}}, "not a number"),
        ({"carry": {"value": "time"}}, "not numbers"),
        ({"layout": "row"}, "Did you mean 'rows'"),
    ],
)
def test_a_mistake_spares_the_transaction(con, options, message):
    con.execute("BEGIN; INSERT INTO sales (id) VALUES ('9')")
    with pytest.raises(FimsqlError, match=message):
        read("sales", con, **ROWS | options)
    assert con.execute("COMMIT; SELECT count(*) FROM sales").fetchall() == [(7,)]


def test_only_tables_are_tables(con):
    with pytest.raises(SourceError, match="Did you mean 'sales'"):
        read("sale", con, **ROWS)
    with pytest.raises(SourceError, match="single SELECT"):
        read("SELECT 1; DROP TABLE sales", con, **ROWS)
    with pytest.raises(SourceError, match="URL"):
        read("https://example.invalid/a.csv", con, **ROWS)
    with pytest.raises(OptionError, match="both name"):
        read("sales", con, basket="item", item="item")


def test_collations_do_not_merge_items(con, tmp_path):
    con.execute(
        "CREATE TABLE t (id INT, item VARCHAR COLLATE NOCASE); INSERT INTO t VALUES (1, 'a'), (2, 'A'), (3, 'A')"
    )
    assert read("t", con, **ROWS).distinct == 2
    assert read("t", con, **ROWS, ignore_case=True).baskets == [["A"]] * 3
    con.execute("SET default_collation = 'nocase'")
    assert read([["a"], ["A"]], con).distinct == 2
    path = write(tmp_path, "x\na\nA\n")
    for layout in ("lists", "attributes"):
        found = read(path, con, layout=layout)
        assert (found.distinct, len(found.rows)) == (2, 2)


@pytest.mark.parametrize(("odd", "items"), [("007", ["007", "1"]), (1.4, [1, 1.4]), ("POST", ["1", "POST"])])
@pytest.mark.parametrize("listed", [False, True])
def test_one_odd_object_in_a_long_pandas_column(odd, items, listed):
    need("pandas", "pandas")
    import pandas

    cells = [1] * 2501 + [odd] + [1] * 2500
    column = pandas.Series([[cell] for cell in cells] if listed else cells, dtype=object)
    found = read(pandas.DataFrame({"id": 0, "item": column}), **ROWS, layout="lists" if listed else None)
    assert found.baskets == [sorted(map(str, items)) if listed else items]


def test_python_numbers_too_long_for_a_double():
    assert read([[1.5], [2**53], [2**53 + 1]]).distinct == 3
