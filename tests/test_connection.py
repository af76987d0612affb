"""The caller's DuckDB connection, settings and transaction come through unharmed."""

import gc
import logging
import signal
import threading

import duckdb
import pytest
from conftest import fill, work_tables

import fimsql

COLUMNS = {"basket": "basket", "item": "item"}
BASKETS = [[1, 2], [1, 2, 3], [1], [2, 10], [1, 2, 10]]


@pytest.fixture
def con(con):
    fill(con, BASKETS)
    return con


def rules(source, **options):
    with fimsql.mine(source, **COLUMNS, **options) as found:
        return found.rules(max_consequent_length="all").fetchall()


def test_odd_settings_change_nothing_and_are_not_changed(con):
    expected = rules("sales", connection=con, min_support=0.4)
    con.execute("SET integer_division = true; SET default_order = 'desc'; SET preserve_insertion_order = false")
    settings = "SELECT name, value FROM duckdb_settings() ORDER BY name ASC"
    before = con.execute(settings).fetchall()
    assert rules("sales", connection=con, min_support=0.4) == expected
    assert con.execute(settings).fetchall() == before
    with pytest.raises(fimsql.OptionError, match="no setting"):
        rules("sales", connection=con, threads=1)


@pytest.mark.parametrize(
    "mistake",
    [{"item": "itme"}, {"source": "sale"}, {"where": "itme > 1"}, {"where": "item >"}, {"by": "nope"}, {"top": 0}],
)
def test_a_mistake_leaves_the_transaction_usable(con, mistake):
    con.execute("BEGIN; INSERT INTO sales VALUES (99, 1)")
    with pytest.raises(fimsql.FimsqlError):
        fimsql.mine(**{"source": "sales", "connection": con, **COLUMNS, **mistake})
    con.execute("COMMIT")
    assert con.execute("SELECT count(*) FROM sales WHERE basket = 99").fetchall() == [(1,)]
    assert not work_tables(con)


def test_the_transaction_is_neither_committed_nor_rolled_back(con):
    con.execute("BEGIN; INSERT INTO sales VALUES (99, 1)")
    with fimsql.mine("sales", connection=con, **COLUMNS) as found:
        assert found.baskets == 6
        found.itemsets().save("kept")
        for name in ("kept", "no_such_schema.kept"):
            with pytest.raises(fimsql.FimsqlError):
                found.itemsets().save(name)
        assert len(found.rules())
    con.execute("ROLLBACK")
    assert con.execute("SHOW TABLES").fetchall() == [("sales",)]


def test_a_failed_statement_says_to_roll_back(con):
    con.execute("BEGIN")
    with pytest.raises(fimsql.EngineError, match="rolled back"):
        rules("sales", connection=con, where="('x' || item)::INTEGER > 0")
    con.execute("ROLLBACK")
    assert not work_tables(con)


def test_a_forgotten_result_is_cleared_by_the_next_run_and_not_sooner(con):
    found = fimsql.mine("sales", connection=con, **COLUMNS)
    pending = con.execute("SELECT 42")
    del found
    gc.collect()
    assert pending.fetchall() == [(42,)]
    rules("sales", connection=con)
    assert not work_tables(con)


def test_a_closed_result_says_so(con):
    with fimsql.mine("sales", connection=con, **COLUMNS) as found:
        table = found.itemsets()
    for use in (table.fetchall, found.rules):
        with pytest.raises(fimsql.FimsqlError, match="closed"):
            use()


def test_a_relation_is_mined_on_its_own_connection(con):
    assert rules(con.sql("FROM sales")) == rules("sales", connection=con)
    with fimsql.mine(con.sql("FROM sales"), containing=1, **COLUMNS) as found:
        found.itemsets(top=1).save("best")
    assert con.execute("FROM best").fetchall() == [([1], 1, 4, 0.8)]
    assert not work_tables(con)


def test_a_file_is_only_read_until_a_save(tmp_path):
    path = tmp_path / "it's.duckdb"
    with duckdb.connect(path) as con:
        fill(con, BASKETS)
    before = path.read_bytes()
    with duckdb.connect(path, read_only=True) as con:
        expected = rules("sales", connection=con)
    with fimsql.mine("sales", connection=path, memory_limit="300MB", **COLUMNS) as found:
        assert path.read_bytes() == before
        found.itemsets().save("my rules")
        with pytest.raises(fimsql.OptionError, match="replace"):
            found.rules().save("my rules")
        found.rules(max_consequent_length="all").save("my rules", replace=True)
    with duckdb.connect(path) as con:
        assert sorted(con.execute('FROM "my rules"').fetchall()) == sorted(expected)
    assert list(tmp_path.iterdir()) == [path]


def test_a_table_is_not_saved_where_it_would_be_lost():
    with fimsql.mine(BASKETS) as found, pytest.raises(fimsql.OptionError, match="lost"):
        found.itemsets().save("gone")


def test_ctrl_c_cancels_the_statement_and_leaves_nothing(con, caplog):
    """Uninterrupted, the pass over these eight billion pairs would outlast any test run."""
    con.execute("CREATE TABLE big AS SELECT i % 1000 AS basket, i // 1000 AS item FROM range(4000000) AS t(i)")
    interrupt = threading.Timer(0.3, signal.pthread_kill, [threading.main_thread().ident, signal.SIGINT])

    def after_first_pass(record):
        interrupt.start()

    log = logging.getLogger("fimsql")
    log.addFilter(after_first_pass)
    try:
        with caplog.at_level("INFO", "fimsql"), pytest.raises(KeyboardInterrupt):
            # With no threshold, the budget would refuse these pairs and start again with fewer items.
            fimsql.mine("big", connection=con, min_count=1, counting="joins", max_length=2, **COLUMNS)
    finally:
        log.removeFilter(after_first_pass)
    assert not work_tables(con)


def test_baskets_whose_ids_share_a_hash_stay_apart(con):
    con.execute("CREATE TEMP MACRO hash(x) AS CAST(length(CAST(x AS VARCHAR)) AS UBIGINT)")
    sales = "SELECT * FROM (VALUES ('a', 1), ('b', 2), ('cc', 1), ('cc', 2)) AS t(basket, item)"
    found = fimsql.itemsets(sales, connection=con, basket="basket", item="item", min_count=1)
    assert [row[2:] for row in found] == [(2, 2 / 3), (2, 2 / 3), (1, 1 / 3)]
