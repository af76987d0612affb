"""Extra columns: measures, significance, labels, value and customers."""

import math
import random

import brute
import pytest
from conftest import fill, records
from scipy import stats

import fimsql
from fimsql.mining import tuning

FORMULAS = {
    "jaccard": lambda ab, a, b: ab / (a + b - ab),
    "cosine": lambda ab, a, b: ab / math.sqrt(a * b),
    "kulczynski": lambda ab, a, b: (ab / a + ab / b) / 2,
    "zhang": lambda ab, a, b: (ab - a * b) / max(ab * (1 - a), a * (b - ab)),
    "certainty": lambda ab, a, b: (ab / a - b) / (1 - b),
    "odds_ratio": lambda ab, a, b: ab * (1 - a - b + ab) / ((a - ab) * (b - ab)),
    "phi": lambda ab, a, b: (ab - a * b) / math.sqrt(a * b * (1 - a) * (1 - b)),
    "imbalance": lambda ab, a, b: abs(a - b) / (a + b - ab),
}


def cells(rule, total):
    n, a, c = rule["count"], rule["antecedent_count"], rule["consequent_count"]
    return [[n, a - n], [c - n, total - a - c + n]]


def test_measures():
    rng = random.Random(0)
    with fimsql.mine([rng.sample(range(5), rng.randint(1, 3)) for _ in range(200)], max_length=2) as found:
        rules = records(found.rules(measure=[*FORMULAS, "Chi-squared"], sort="phi"))
    assert len(rules) == 20 and [rule["phi"] for rule in rules] == sorted((r["phi"] for r in rules), reverse=True)
    for rule in rules:
        shares = (rule["support"], rule["antecedent_count"] / 200, rule["consequent_count"] / 200)
        assert {name: rule[name] for name in FORMULAS} == pytest.approx({n: f(*shares) for n, f in FORMULAS.items()})
        assert rule["chi_squared"] == pytest.approx(stats.chi2_contingency(cells(rule, 200), correction=False)[0])


def test_measures_at_the_edges():
    names = ["zhang", "certainty", "odds_ratio", "phi", "chi_squared"]
    with fimsql.mine([["all", "p", "q"]] * 2 + [["all"]], max_length=2) as found:
        rules = {(row[0][0], row[1][0]): row[10:] for row in found.rules(measure=names)}
    assert rules["p", "all"] == (0, 0, None, None, None)
    assert rules["p", "q"] == (1, 1, math.inf, 1, 3)


@pytest.mark.parametrize("seed", range(12))
def test_significance_is_fishers_test_with_bonferronis_correction(con, seed):
    rng = random.Random(seed)
    baskets = brute.random_baskets(rng) * rng.choice([1, 2, 30])
    fill(con, baskets)
    shown = {"max_consequent_length": rng.choice([1, "all"]), "consequent": rng.choice([None, [0, 1, 2]])}
    with fimsql.mine("sales", basket="basket", item="item", connection=con, min_support=0.04, max_length=3) as found:
        tested = len(found.rules(0, **shown))
        rules = records(found.rules(0.3, **shown))
        significant = records(found.rules(0.3, significant=0.05, test="fisher", **shown))
    chances = [stats.fisher_exact(cells(rule, len(baskets)), "greater").pvalue for rule in rules]
    expected = [(rule, p) for rule, p in zip(rules, chances, strict=True) if p <= 0.05 / tested]
    assert [rule.pop("p_value") for rule in significant] == pytest.approx(
        [p for _, p in expected], rel=1e-6, abs=1e-300
    )
    assert significant == [rule for rule, _ in expected]


@pytest.mark.parametrize("seed", range(8))
def test_value_and_customers(con, monkeypatch, seed):
    rng = random.Random(seed)
    monkeypatch.setattr(tuning, "COVER_ROWS", rng.choice([50, 10**6]))
    monkeypatch.setattr(tuning, "SHARD_ROWS", rng.choice([100, 10**7]))
    monkeypatch.setattr(tuning, "HEAD_ITEMS", rng.choice([3, 63]))
    baskets = brute.random_baskets(rng)
    fill(con, baskets)
    source = "SELECT *, basket % 5 + item / 4 AS amount, nullif(basket % 7, 0) AS who FROM sales"

    def behind(itemset, paid_for):
        holders = [number for number, basket in enumerate(baskets) if set(itemset) <= set(basket)]
        value = sum(number % 5 + item / 4 for number in holders for item in baskets[number] if item in paid_for)
        return value, len({number % 7 for number in holders} - {0})

    options = {"value": "amount", "customer": "who", "containing": [0] * (seed % 2)}
    with fimsql.mine(source, basket="basket", item="item", connection=con, **options) as found:
        itemsets, rules = found.itemsets().fetchall(), found.rules(max_consequent_length=2).fetchall()
        assert [row[-2:] for row in itemsets] == [behind(row[0], row[0]) for row in itemsets]
        assert [row[-2:] for row in rules] == [behind(row[0] + row[1], row[1]) for row in rules]
        best = found.rules(max_consequent_length=2, min_customers=3, sort="value", top=5).fetchall()
        assert best == sorted((row for row in rules if row[-1] >= 3), key=lambda row: -row[-2])[:5]


def test_a_basket_counts_for_each_of_its_customers(con):
    rows = "(1, 'a', 'x'), (1, 'b', 'y'), (1, 'c', NULL), (2, 'a', 'z'), (2, 'b', 'z'), (3, 'a', 'z'), (4, 'a', NULL)"
    source = f"SELECT * FROM (VALUES {rows}) AS t(basket, item, who)"
    with fimsql.mine(source, basket="basket", item="item", customer="who", connection=con) as found:
        assert [(row[0], row[-1]) for row in found.itemsets()] == [(["a"], 3), (["b"], 3), (["a", "b"], 3)]


@pytest.mark.parametrize(("price", "total"), [(0.1, 0.3), (1e18, 3e18), (5e19, None)])
def test_values_add_up_exactly_or_are_refused(con, price, total):
    source = f"SELECT range AS basket, 'a' AS item, CAST({price!r} AS DOUBLE) AS price FROM range(3)"
    source += " UNION ALL SELECT range + 3, 'b', 0.49 FROM range(2)"
    with fimsql.mine(source, basket="basket", item="item", value="price", connection=con) as found:
        if total:
            assert [row[-1] for row in found.itemsets()] == [total, 0.98]
        else:
            with pytest.raises(fimsql.SourceError, match="too much"):
                found.itemsets()


def test_labels_are_the_commonest_name_or_else_the_code(con):
    con.execute("CREATE TABLE t (b INTEGER, sku INTEGER, name VARCHAR)")
    rows = [
        (1, 2, "zebra"),
        (1, 10, "old"),
        (1, 30, " "),
        (2, 2, None),
        (2, 10, "apple"),
        (2, 30, None),
        (3, 10, "apple"),
    ]
    con.executemany("INSERT INTO t VALUES (?, ?, ?)", rows)
    options = {"basket": "b", "item": "sku", "connection": con, "maximal": True}
    with fimsql.mine("t", label="NAME", **options) as found:
        assert records(found.itemsets())[0]["itemset_labels"] == ["zebra", "apple", "30"]
        assert found.rules().fetchall()[0][-2:] == (["zebra", "apple"], ["30"])
        assert "zebra, apple" in repr(found.rules())
    with fimsql.mine("t", labels="SELECT 'mug' AS title, '30' AS sku", **options) as found:
        assert records(found.itemsets())[0]["itemset_labels"] == ["2", "10", "mug"]


def test_notes_name_what_the_user_should_know(con):
    con.execute("CREATE TABLE t AS FROM (VALUES (1, 'Milk', 'a'), (2, 'milk', 'a'), (3, 'tea', NULL)) AS v(b, i, s)")
    with fimsql.mine("t", basket="b", item="i", by="s", min_count=2, exclude="tae", connection=con) as found:
        notes = "\n".join(found.notes)
    assert "'Milk' and 'milk'" in notes and "threshold: NULL" in notes and "Did you mean 'tea'" in notes


def test_a_consequent_can_be_an_attribute(con):
    table = "SELECT i % 2 AS odd, i % 4 AS quarter, i < 6 AS low FROM range(12) AS t(i)"
    with fimsql.mine(table, layout="attributes", consequent="ODD", connection=con) as found:
        assert {row[1][0] for row in found.rules()} == {"odd=0", "odd=1"}
        assert {row[1][0] for row in found.rules(consequent="odd=1")} == {"odd=1"}
        with pytest.raises(fimsql.OptionError, match="Mine again"):
            found.rules(consequent="low")
