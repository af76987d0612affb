"""Adjusted lift and its test, against their definition and against data in which nothing is real."""

import random

import brute
import pytest
from conftest import ROOT, fill, records, run

import fimsql
from benchmarks import shuffles
from fimsql.mining import tuning

SALES = {"source": "sales", "basket": "basket", "item": "item"}


@pytest.mark.parametrize("seed", range(6))
def test_against_the_definition(con, monkeypatch, seed):
    monkeypatch.setattr(tuning, "PAIRS_WORTH_LISTING", 0)
    rng = random.Random(seed)
    baskets = brute.uneven_baskets(rng, 250, rng.choice([25, 90]), [((20, 21), 40)])
    fill(con, baskets)
    within = [at % 3 for at in range(len(baskets))] if seed % 2 else None
    options = {"within": "basket % 3"} if within else {}
    # Excluded items still count in a basket's size.
    with fimsql.mine(**SALES, connection=con, min_count=12, max_length=2 + (seed < 4), exclude=0, **options) as found:
        rules = records(found.rules(0.3, adjust=True, max_consequent_length="all"))
        significant = records(found.rules(0.3, adjust=True, significant=0.5))
    assert significant
    for rule in rng.sample(rules, min(60, len(rules))) + significant:
        count, expected, variance = brute.like_for_like(baskets, rule["antecedent"], rule["consequent"], within)
        figures = [rule[name] for name in ("count", "expected", "adjusted_lift", "extra")]
        assert figures == pytest.approx([count, expected, count / expected, count - expected])
        if "p_value" in rule:
            assert rule["p_value"] == pytest.approx(brute.bennett(count - expected, variance))


def test_groceries(shared):
    with fimsql.mine(shared / "groceries.csv", layout="baskets", min_count=40) as found:
        rules = {(*row["antecedent"], *row["consequent"]): row for row in records(found.rules(adjust=True))}
    for items, figures in {
        ("other vegetables", "whole milk"): (736, 1.5136, 685.1389, 1.0742),
        ("root vegetables", "other vegetables"): (466, 2.2466, 340.2448, 1.3696),
        ("citrus fruit", "root vegetables", "other vegetables"): (102, 3.0296, 68.9709, 1.4789),
        ("liquor", "bottled beer"): (46, 5.2406, 7.3549, 6.2544),
    }.items():
        assert tuple(round(rules[items][name], 4) for name in ("count", "lift", "expected", "adjusted_lift")) == figures


def test_baskets_of_one_size_are_one_stratum():
    rng = random.Random(0)
    with fimsql.mine([rng.sample(range(9), 3) for _ in range(300)] + [[0, 1, 2]] * 60, min_count=5) as found:
        rules = records(table := found.rules(adjust=True, significant=0.05))
        assert "sizes hardly vary" in table.summary
        fisher = records(found.rules(significant=0.05, test="fisher"))
    assert rules and [rule["p_value"] for rule in rules] == [rule["p_value"] for rule in fisher]
    assert [rule["adjusted_lift"] for rule in rules] == pytest.approx([rule["lift"] for rule in rules])


def test_a_season_explains_a_link(con):
    rng = random.Random(1)
    baskets = brute.uneven_baskets(rng, 4000, 40)
    for basket in baskets[:800]:
        basket += [item for item in (100, 101) if rng.random() < 0.5]
    fill(con, baskets)
    with fimsql.mine(**SALES, connection=con, min_count=30, max_length=2) as found:
        assert {(*row[0], *row[1]) for row in found.rules(significant=0.05)} == {(100, 101), (101, 100)}
        assert not found.rules(significant=0.05, within="basket < 800").fetchall()


def test_large_baskets_fool_fisher_alone(con):
    fill(con, brute.uneven_baskets(random.Random(2), 3000))
    with fimsql.mine(**SALES, connection=con, min_count=20, max_length=2) as found:
        assert len(found.rules(significant=0.05, test="fisher")) > 100
        assert not found.rules(significant=0.05).fetchall()


@pytest.mark.parametrize(
    ("options", "remedy"),
    [(["--sort", "extra"], "--adjust"), (["--test", "fisher"], "--significant"), (["--within", "mnth"], "mnth")],
)
def test_refusals(options, remedy):
    shop = ["datasets/shop.csv", "--basket", "order_id", "--item", "product"]
    assert remedy in run("rules", *shop, *options, status=1, cwd=ROOT).stderr


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.slow] * (name != "BreadBasket")) for name in shuffles.SETS]
)
def test_shuffled_items_give_nothing(shared, name):
    fooled = 0
    for data in shuffles.shuffles(name, shared):
        with fimsql.mine(**data, min_count=shuffles.SETS[name][1], max_length=3) as found:
            fooled += bool(len(found.rules(significant=0.05)) or len(found.findings()))
    assert fooled <= 0.05 * shuffles.SHUFFLES
