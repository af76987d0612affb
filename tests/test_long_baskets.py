"""Closed and maximal itemsets of a few long baskets, against the intersections of the baskets themselves."""

import random
from itertools import combinations

import duckdb
import pytest
from conftest import fill
from test_properties import expected_tables, mine

import fimsql
from fimsql.mining import tuning


def long_baskets(rng, baskets, items, share=0.5):
    """Made-up baskets, with some lines repeated."""
    drawn = [[item for item in range(items) if rng.random() < share] for _ in range(baskets)]
    return [basket + basket[:3] for basket in drawn]


def intersections(baskets, min_count, maximal=False):
    """Each closed or maximal itemset, as a sorted tuple, with its count."""
    baskets, found = list(map(frozenset, baskets)), set()
    if maximal:
        found = {frozenset.intersection(*some) for some in combinations(baskets, min_count)}
        found = {itemset for itemset in found if not any(itemset < other for other in found)}
    else:
        for basket in baskets:
            found |= {basket} | {basket & itemset for itemset in found}
    counts = {tuple(sorted(itemset)): sum(itemset <= basket for basket in baskets) for itemset in found if itemset}
    return {itemset: n for itemset, n in counts.items() if n >= min_count}


def counts(table):
    rows = table.fetchall()
    found = {tuple(row[-4]): row[-2] for row in rows}
    assert len(found) == len(rows)
    return found


@pytest.mark.parametrize("seed", range(24))
def test_any_width_with_options(con, monkeypatch, seed):
    rng = random.Random(seed)
    maximal, min_count = seed % 2 == 1, rng.choice([1, 2, 3, 5])
    baskets = long_baskets(rng, rng.randint(5, 9), rng.choice([30, 300, 3000]), rng.choice([0.3, 0.6, 0.9]))
    baskets += [baskets[0]] * rng.choice([0, 1])
    containing, max_length = baskets[0][: rng.choice([0, 0, 1])], rng.choice([None, None, 2, 40])
    monkeypatch.setattr(tuning, "INTERSECTION_COST", rng.choice([10**-9, 10**9]))
    fill(con, baskets)
    expected = {
        itemset: n
        for itemset, n in intersections(baskets, min_count, maximal).items()
        if set(containing) <= set(itemset) and len(itemset) <= (max_length or len(itemset))
    }
    options = {"closed": not maximal, "maximal": maximal, "containing": containing, "max_length": max_length}
    with mine(con, min_count=min_count, **options) as found:
        assert counts(found.itemsets()) == expected
        assert list(counts(found.itemsets(top=3)).values()) == sorted(expected.values(), reverse=True)[:3]
        longest = intersections(baskets, min_count, maximal=True)
        assert counts(found.itemsets(maximal=True)) == {key: n for key, n in expected.items() if key in longest}


def test_maximal_sets_skip_the_closed_sets_above_them(con):
    baskets = long_baskets(random.Random(0), 40, 1000)
    fill(con, baskets)
    with mine(con, min_count=2, maximal=True) as found:
        assert counts(found.itemsets()) == intersections(baskets, 2, maximal=True)
    with pytest.raises(fimsql.LimitError, match="to go through"):
        mine(con, min_count=2, closed=True, max_itemsets=100_000)


@pytest.mark.parametrize("maximal", [False, True])
def test_segments_with_covers_of_two_words(con, maximal):
    rng = random.Random(1)
    parts = [long_baskets(rng, 7, 400) + long_baskets(rng, 63, 400, 0.005), long_baskets(rng, 5, 900)]
    fill(con, parts[0] + parts[1])
    with mine(con, by="basket // 70", min_count=2, closed=not maximal, maximal=maximal) as found:
        assert found.passes[0].plan == "intersections"
        assert {(row[0], tuple(row[-4]), row[-2]) for row in found.itemsets()} == {
            (segment, *row) for segment, part in enumerate(parts) for row in intersections(part, 2, maximal).items()
        }


@pytest.mark.parametrize("max_length", [None, 2])
@pytest.mark.parametrize("maximal", [False, True])
def test_a_segment_of_long_baskets_beside_a_large_one(con, maximal, max_length):
    rng = random.Random(5)
    parts = [long_baskets(rng, 600, 7), long_baskets(rng, 6, 2000)]
    fill(con, parts[0] + parts[1])
    options = {"closed": not maximal, "maximal": maximal, "max_length": max_length}
    expected = set()
    for segment, part in enumerate(parts):
        closed = intersections(part, 5)
        expected |= {
            (segment, itemset, n)
            for itemset, n in closed.items()
            if len(itemset) <= (max_length or len(itemset))
            and not (maximal and any(set(itemset) < set(other) for other in closed))
        }
    with mine(con, by="basket // 600", min_count=5, **options) as found:
        assert len({step.plan for step in found.passes}) == 2
        assert sorted((row[0], tuple(row[-4]), row[-2]) for row in found.itemsets()) == sorted(expected)


def test_the_few_baskets_that_hold_an_item_among_many(con):
    baskets = [[*basket, 2000] for basket in long_baskets(random.Random(2), 6, 2000)]
    fill(con, baskets + [[1, 2]] * 1000)
    with mine(con, min_count=2, closed=True, containing=2000) as found:
        assert counts(found.itemsets()) == intersections(baskets, 2)


def test_top_finds_its_threshold(con):
    baskets = long_baskets(random.Random(3), 10, 2000)
    fill(con, baskets)
    with mine(con, closed=True, top=30) as found:
        top, every = counts(found.itemsets()), intersections(baskets, 1)
    assert top.items() <= every.items() and list(top.values()) == sorted(every.values(), reverse=True)[:30]


def with_categories(baskets, paths):
    """The baskets with their items' categories, and each pair that no itemset may hold."""
    up = {item: [f"category={category}", f"dept={dept}"] for item, category, dept in paths}
    kin = {pair for item, (c, d) in up.items() for pair in ((item, c), (item, d), (c, d))}
    return [basket + [above for item in basket for above in up.get(item, [])] for basket in baskets], kin


def fill_taxonomy(con, paths):
    con.execute("CREATE TABLE tree (item VARCHAR, category VARCHAR, dept VARCHAR)")
    con.execute("INSERT INTO tree SELECT unnest(?), unnest(?), unnest(?)", list(map(list, zip(*paths, strict=True))))


@pytest.mark.parametrize("seed", range(12))
def test_a_taxonomy_against_brute_force(con, monkeypatch, seed):
    rng = random.Random(seed)
    baskets = [[f"i{item}" for item in basket] for basket in long_baskets(rng, rng.randint(4, 7), 8, 0.6)]
    # In a third of the cases a category lies in several departments.
    paths = [(f"i{item}", f"c{item % 3}", f"d{item % 3 % 2 if seed % 3 else rng.randrange(2)}") for item in range(7)]
    options = {"closed": seed % 2 == 0, "maximal": seed % 2 == 1, "min_count": rng.choice([1, 2, 3])}
    options |= {"max_length": rng.choice([None, None, 3]), "exclude": [], "containing": [], "top": None}
    monkeypatch.setattr(tuning, "INTERSECTION_COST", rng.choice([10**-9, 10**9]))
    fill(con, baskets, kind="VARCHAR")
    fill_taxonomy(con, paths)
    no_rules = {"min_confidence": 2, "max_consequent_length": 1}
    with mine(con, taxonomy="tree", **options) as found:
        assert found.passes[0].plan == "intersections"
        assert found.itemsets().fetchall() == expected_tables(*with_categories(baskets, paths), options, no_rules)[0]


def test_what_is_too_large_is_refused_before_it_is_built(con):
    fill(con, [[f"i{item}" for item in basket] for basket in long_baskets(random.Random(4), 6, 600)], kind="VARCHAR")
    fill_taxonomy(con, [(f"i{item}", f"c{item % 60}", "d") for item in range(600)])
    with pytest.raises(fimsql.LimitError, match="to go through"):  # each category may stand in for its items
        mine(con, min_count=2, closed=True, taxonomy="tree")
    with mine(con, min_count=2, maximal=True) as found, pytest.raises(fimsql.LimitError, match="Rules need"):
        found.rules()


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a", {"min_count": 2, "by": "s", "maximal": True}),
        ("b", {"min_count": 2, "maximal": True}),
        ("c", {"min_count": 3, "containing": [105, 879], "closed": True}),
    ],
)
def test_reported_files(shared, name, options):
    path = shared.parent / "cases" / f"wide_{name}.parquet"
    segments = duckdb.sql(
        f"SELECT list(items) FROM (SELECT s, list(i) AS items FROM '{path}' GROUP BY s, b) GROUP BY s"
    )
    expected = [
        row
        for (baskets,) in segments.fetchall()
        for row in intersections(baskets, options["min_count"], "maximal" in options).items()
        if set(options.get("containing", ())) <= set(row[0])
    ]
    with fimsql.mine(path, basket="b", item="i", **options) as found:
        assert sorted((tuple(row[-4]), row[-2]) for row in found.itemsets()) == sorted(expected)
