"""Every engine finds the closed and maximal itemsets of a few long baskets."""

import random

from test_long_baskets import counts, intersections, long_baskets

import fimsql
from engines.test_mining import SALES, cases, same_as_duckdb
from fimsql.mining import tuning


@cases(["closed", "maximal"], spark=["maximal"])
def test_intersections(site, monkeypatch, case):
    rng, maximal = random.Random(0), case == "maximal"
    baskets = long_baskets(rng, 5, 150) + [[rng.randrange(150)] for _ in range(60)]
    monkeypatch.setattr(tuning, "INTERSECTION_COST", 10**9)
    site.fill(baskets)
    with fimsql.mine(**SALES, connection=site.connection, min_count=2, closed=not maximal, maximal=maximal) as found:
        assert found.passes[0].plan == "intersections"
        assert counts(found.itemsets()) == intersections(baskets, 2, maximal)


@cases(["maximal"], spark=[])
def test_a_small_segment_beside_a_large_one(site, monkeypatch, case):
    rng = random.Random(2)
    monkeypatch.setattr(tuning, "FEW_BASKETS", 10)

    def ask(connection):
        options = {"by": "CASE WHEN basket < 4 THEN 1 ELSE 2 END", "min_count": 2, "max_length": 9, case: True}
        with fimsql.mine(**SALES, connection=connection, **options) as found:
            assert len({step.plan for step in found.passes}) == 2
            return found.itemsets().fetchall()

    baskets = long_baskets(rng, 4, 20) + long_baskets(rng, 20, 4)
    same_as_duckdb(site, lambda site: site.fill(baskets), ask)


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
