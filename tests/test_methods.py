"""SON, Toivonen's method and the sampled estimate."""

import contextlib
import math
import random
import re
from types import SimpleNamespace

import brute
import pytest
from conftest import fill, work_tables

import fimsql
from fimsql.db.engines.duckdb import OwnDuckDB
from fimsql.mining import tuning
from fimsql.mining.methods import son

COLUMNS = {"basket": "basket", "item": "item"}


def check(con, baskets, method, **options):
    """Mine, compare with the brute-force miner, and give the method's details and notes."""
    fill(con, baskets)
    with fimsql.mine("sales", connection=con, method=method, **COLUMNS, **options) as found:
        expected = brute.frequent(baskets, options.get("min_support"), options.get("min_count"))
        assert found.itemsets().fetchall() == brute.itemset_rows(expected, len(baskets))
        assert found.estimate is None
    assert not work_tables(con)
    return found.details, found.notes


@pytest.mark.parametrize("seed", range(12))
def test_son_in_batches_on_sorted_data(con, monkeypatch, seed):
    rng = random.Random(seed)
    baskets = sorted(brute.random_baskets(rng) * 3 + [[1, 2, 3]] * 12)
    monkeypatch.setattr(son, "tuning", SimpleNamespace(**vars(tuning) | {"BYTES_PER_ROW": 10**12}))
    details, _ = check(con, baskets, fimsql.SON(chunks=4), min_count=12)
    assert details["chunks"] == details["batches"] == 4


def test_son_with_empty_chunks(con):
    """The threshold allows ten chunks, and only the baskets' own count is needed in each."""
    baskets = [[1, 2, 3]] * 30
    check(con, baskets, fimsql.SON(chunks=10), min_count=30)
    details, _ = check(con, baskets[:3], fimsql.SON(chunks=10), min_count=30)
    assert details["chunks"] == 10


def test_son_uses_fewer_chunks_than_would_be_degenerate(con):
    details, notes = check(con, [[1, 2], [2, 3], [1, 2, 3]] * 5, fimsql.SON(chunks=50), min_count=6)
    assert details["chunks"] == 2 and "2 of 50 chunks" in notes[0]


def test_shards_are_counted_one_at_a_time(con, monkeypatch):
    """No itemset of four is frequent in any one shard, so no count may be dropped before the last."""
    monkeypatch.setattr(tuning, "SHARD_ROWS", 500)
    monkeypatch.setattr(tuning, "MASKED_ITEMS", 0)
    monkeypatch.setattr(tuning, "PAIR_OF_LINES_COST", 0)
    rng = random.Random(0)
    fill(con, baskets := [rng.sample(range(9), 6) for _ in range(400)])
    with fimsql.mine("sales", connection=con, min_count=40, **COLUMNS) as found:
        assert found.itemsets().fetchall() == brute.itemset_rows(brute.frequent(baskets, min_count=40), 400)
        fourth = found.passes[3].sql.split("CREATE TEMP TABLE")
    shards_read = [set(re.findall(r"(?:FROM|JOIN) (\w+_words) ", statement)) for statement in fourth]
    assert max(map(len, shards_read)) == 1 and len(set().union(*shards_read)) >= 8


def test_a_grouping_that_outgrows_the_memory_limit_spills():
    """DuckDB 2 runs out of memory on its first try at this statement."""
    grouping = """WITH t AS (FROM cells) SELECT id, cell, sum(n) AS n, max(n) AS m
        FROM (FROM t UNION ALL FROM t WHERE cell % 2 = 1) GROUP BY id, cell"""
    with contextlib.closing(OwnDuckDB(memory_limit="100MB")) as engine:
        engine.create("cells", "SELECT range // 60 AS id, range % 60 AS cell, range AS n FROM range(3000000)")
        assert engine.create("sums", grouping) == 3_000_000


def test_son_follows_the_memory_limit():
    query = "SELECT i // 4 AS basket, hash(i) % 20 AS item FROM range(2500000) AS t(i)"
    with (
        fimsql.mine(query, **COLUMNS) as plain,
        fimsql.mine(query, method="son", memory_limit="120MB", **COLUMNS) as found,
    ):
        assert found.details["chunks"] > 1
        assert found.itemsets().fetchall() == plain.itemsets().fetchall()


def test_toivonen_repairs_what_a_tiny_sample_misses(con):
    rng = random.Random(0)
    baskets = [[*range(6 * (kind := rng.randrange(6)), 6 * kind + 5), rng.randrange(40)] for _ in range(300)]
    rounds = [
        check(con, baskets, fimsql.Toivonen(sample_size=8, miss_probability=0.5, seed=seed), min_support=0.12)[0][
            "rounds"
        ]
        for seed in range(4)
    ]
    assert max(rounds) >= 3


@pytest.mark.parametrize("bound", ["binomial", "hoeffding", "normal"])
def test_toivonen_chooses_its_sample(con, bound):
    rng = random.Random(1)
    baskets = [rng.sample(range(8), 4) for _ in range(4000)]
    details, _ = check(con, baskets, fimsql.Toivonen(bound=bound), min_support=0.15)
    assert details["sample_size"] < 4000 and details["rounds"] == 1 and details["border"] == math.comb(8, 3)
    assert details["lowered_threshold"] == fimsql.bounds.lowered_threshold(0.15, details["sample_size"], 0.001, bound)


def test_toivonen_refuses_a_threshold_that_is_not_positive():
    with pytest.raises(fimsql.OptionError, match="sample_size=34539"):
        fimsql.mine([[1]] * 200, min_support=0.01, method=fimsql.Toivonen(1000, bound="hoeffding"))


@pytest.fixture
def population(con):
    rng = random.Random(2)
    baskets = [[item for item in range(4) if rng.random() < 0.2 * (item + 1)] for _ in range(3000)]
    fill(con, baskets)
    return baskets


def estimate(con, seed, source="sales"):
    method = fimsql.Sample(epsilon=0.05, delta=0.2, seed=seed)
    with fimsql.mine(source, connection=con, min_support=0.3, method=method, **COLUMNS) as found:
        assert found.baskets == math.ceil(math.log(2 * 2**4 / 0.2) / (2 * 0.05**2))
        assert found.estimate.population == 3000 and "estimate" in found.summary
        assert found.itemsets().columns[-2:] == ["support_lower", "support_upper"]
        return {tuple(row[0]): row[2:] for row in found.itemsets()}


@pytest.mark.slow
def test_the_estimate_fails_no_more_often_than_delta(con, population):
    truth = {itemset: n / 3000 for itemset, n in brute.counts(population).items()}
    samples = [estimate(con, seed) for seed in range(60)]
    failures = sum(
        any(support >= 0.3 and itemset not in found for itemset, support in truth.items())
        or any(not lower <= truth[itemset] <= upper for itemset, (_, _, lower, upper) in found.items())
        for found in samples
    )
    assert failures <= 0.2 * len(samples)
    # Uniform draws without replacement: the estimates scatter as a hypergeometric's do.
    errors = [(found[2,][1] - truth[2,]) / math.sqrt(0.24 / 1016 * (1 - 1016 / 3000)) for found in samples]
    assert abs(sum(errors)) / 60 < 0.5 and 0.5 < sum(error**2 for error in errors) / 60 < 1.7


def test_a_seed_gives_the_same_sample_whatever_the_order_of_rows(con, population):
    query = "SELECT 'b' || basket AS basket, item FROM sales ORDER BY {}"
    assert estimate(con, 1, query.format("item")) == estimate(con, 1, query.format("basket DESC")) != estimate(con, 2)


def test_on_much_data_the_bound_counts_rows(con, population, monkeypatch):
    monkeypatch.setattr(tuning, "EXACT_SIZES", 0)
    method = fimsql.Sample(epsilon=0.1, delta=0.2)
    subsets = sum(2 ** max(1, len(basket)) for basket in population)  # an empty basket is a row
    with fimsql.mine("sales", connection=con, min_support=0.3, method=method, **COLUMNS) as found:
        assert found.baskets == math.ceil(math.log(2 * subsets / 0.2) / (2 * 0.1**2))


def test_a_sample_as_large_as_the_data_is_exact(con, population):
    _, notes = check(con, population, fimsql.Sample(epsilon=0.01), min_support=0.3)
    assert "exact" in notes[0]
    with pytest.raises(fimsql.OptionError, match="below the support"):
        check(con, population, fimsql.Sample(epsilon=0.3), min_support=0.3)


def test_too_little_to_sample_is_an_ordinary_result(tmp_path):
    with fimsql.mine([["a", "b"]] * 10, method="sample") as found:
        assert found.estimate is None and "2 rules" in found.report(tmp_path / "report.html")
    with fimsql.mine([["a"]], method="sample") as found:
        assert not found.itemsets().fetchall()
