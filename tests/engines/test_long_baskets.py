"""Every engine finds the closed and maximal itemsets of a few long baskets."""

import random

import pytest
from test_long_baskets import counts, intersections, long_baskets

import fimsql
from engines.test_mining import SALES, same_as_duckdb
from fimsql.mining import tuning


@pytest.mark.parametrize("maximal", [False, True])
def test_intersections(site, monkeypatch, maximal):
    rng = random.Random(0)
    baskets = long_baskets(rng, 5, 150) + [[rng.randrange(150)] for _ in range(60)]
    monkeypatch.setattr(tuning, "INTERSECTION_COST", 10**9)
    site.fill(baskets)
    with fimsql.mine(**SALES, connection=site.connection, min_count=2, closed=not maximal, maximal=maximal) as found:
        assert found.passes[0].plan == "intersections"
        assert counts(found.itemsets()) == intersections(baskets, 2, maximal)


def test_intersections_under_a_taxonomy(site):
    def set_up(site):
        site.fill([[f"i{item}" for item in basket] for basket in long_baskets(random.Random(1), 4, 20)], "VARCHAR")
        paths = [(f"i{item}", f"c{item % 2}") for item in range(18)]
        site.table("tree", {"item": "VARCHAR", site.quote("aisle"): "VARCHAR"}, paths)

    def ask(connection):
        with fimsql.mine(**SALES, connection=connection, min_count=3, closed=True, taxonomy="tree") as found:
            assert found.passes[0].plan == "intersections"
            return found.itemsets().fetchall()

    same_as_duckdb(site, set_up, ask)
