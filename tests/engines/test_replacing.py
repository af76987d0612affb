"""Saving over a table keeps what belongs to it, or is refused."""

import contextlib

import pytest

import fimsql
from engines.servers import Site, on

BASKETS = [[1, 2], [1, 2], [1]]


def save(site, name="found", kind="itemsets", source="sales", **options):
    with fimsql.mine(source, connection=site.connection, basket="basket", item="item", **options) as found:
        getattr(found, kind)().save(name, replace=True)


def test_what_depends_on_the_table_stays(site):
    site.fill(BASKETS)
    save(site)
    site.run("CREATE VIEW longest AS SELECT max(length) AS length FROM found")
    save(site, max_length=1)
    assert site.run("SELECT * FROM longest") == [(1,)]
    with pytest.raises(fimsql.OptionError, match=r"(?i)would break the view longest"):
        save(site, kind="rules", max_length=2)
    site.run("DROP VIEW longest")
    with pytest.raises(fimsql.OptionError, match="no basket"):
        save(site, where="item > 9")
    with pytest.raises(fimsql.OptionError, match="is an input"):
        save(site, "sales", source="SELECT * FROM sales", max_length=1)
    assert site.run("SELECT count(*) FROM found") == [(2,)] and site.run("SELECT count(*) FROM sales") == [(5,)]
    save(site, kind="rules", max_length=2)
    assert site.run("SELECT max(confidence) FROM found") == [(1,)]


@on("duckdb", "postgres")
def test_an_index_stays_and_a_failure_keeps_the_old_rows(site):
    site.fill(BASKETS)
    save(site, min_count=3)
    site.run("CREATE UNIQUE INDEX one_of_each ON found (length)")
    save(site, min_count=3)
    with pytest.raises(fimsql.EngineError, match=r"(?i)duplicate"):
        save(site)
    with pytest.raises(fimsql.OptionError, match="index one_of_each"):
        save(site, kind="rules")
    assert site.run("SELECT * FROM found") == [([1], 1, 3, 1)]


@pytest.mark.postgres
def test_grants_stay_and_a_reader_sees_the_old_rows_or_the_new(pg, postgres_url):
    import psycopg

    site = Site("postgres", pg)
    site.fill(BASKETS)
    save(site)
    pg.execute("GRANT SELECT ON found TO PUBLIC")
    with contextlib.closing(psycopg.connect(postgres_url)) as reader:
        reader.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ
        reader.execute("SELECT 1")
        save(site, max_length=1)
        assert reader.execute("SELECT count(*) FROM found").fetchall() == [(3,)]
    assert site.run("SELECT count(*), has_table_privilege('public', 'found', 'SELECT') FROM found") == [(2, True)]
    with pytest.raises(fimsql.OptionError, match="its grants"):
        save(site, kind="rules")
    pg.execute("CREATE VIEW through AS SELECT * FROM found")
    with pytest.raises(fimsql.OptionError, match="is a view"):
        save(site, "through")
