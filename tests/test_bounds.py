import math
import random

import pytest
from click.testing import CliRunner
from scipy import stats

from fimsql import bounds
from fimsql.cli.sample_size import sample_size_command
from fimsql.spec.errors import OptionError


def test_worked_examples():
    assert bounds.binomial_tail(100, 0.1, 20) == pytest.approx(0.0008075739, abs=5e-11)
    assert round(bounds.hoeffding(0.1, 100), 4) == 0.1353
    assert bounds.hoeffding(0.1, 100, two_sided=True) == 2 * bounds.hoeffding(0.1, 100)
    assert bounds.sample_size(0.01, 0.01) == 26_492
    assert bounds.sample_size(0.01, 0.01, 50) == 199_779
    assert round(bounds.lowered_threshold(0.01, 100_000, 0.001, "hoeffding"), 5) == 0.00412
    assert round(bounds.lowered_threshold(0.01, 100_000, 0.001, "normal"), 5) == 0.00511
    assert bounds.lowered_threshold(0.01, 100_000, 0.001) == 0.00904
    assert bounds.least_sample_size(0.01, 0.001, "hoeffding") == 34_539


@pytest.mark.parametrize("n", [1, 2, 7, 100, 5_000, 10**6, 10**9])
@pytest.mark.parametrize("support", [1e-7, 0.001, 0.1, 0.5, 0.999, 1])
def test_binomial_tail_agrees_with_scipy(n, support):
    spread = math.sqrt(n * support * (1 - support))
    for m in {0, 1, n - 1, n, *(max(0, round(n * support + z * spread)) for z in (-8, -1, 0, 1, 3, 20))}:
        expected = stats.binom.sf(m, n, support)
        assert bounds.binomial_tail(n, support, m) == pytest.approx(expected, rel=1e-6, abs=1e-290)


@pytest.mark.parametrize("seed", range(40))
def test_the_binomial_threshold_is_the_largest_that_keeps_the_promise(seed):
    draw = random.Random(seed).uniform
    n, support, miss = int(10 ** draw(0, 9)), 10 ** draw(-4, 0), 10 ** draw(-12, -0.5)
    count = round(bounds.lowered_threshold(support, n, miss) * n)
    assert stats.binom.cdf(count - 1, n, support) <= miss < stats.binom.cdf(count, n, support)


@pytest.mark.parametrize("bound", bounds.BOUNDS)
@pytest.mark.parametrize("support", [1e-5, 0.01, 0.5, 1])
@pytest.mark.parametrize("miss", [1e-9, 0.001, 0.25, 0.9])
def test_least_sample_size_is_where_the_threshold_turns_positive(bound, support, miss):
    n = bounds.least_sample_size(support, miss, bound)
    assert bounds.lowered_threshold(support, n, miss, bound) > 0
    assert n == 1 or bounds.lowered_threshold(support, n - 1, miss, bound) <= 0


@pytest.mark.parametrize(
    ("arguments", "itemsets"),
    [
        ((0,), 1),
        ((10,), 1024),
        ((10, 2), 55),
        ((10, 99), 1024),
        ((100, None, {3: 5, 0: 2, 9: 0}), 42),
        ((10, 2, {10: 1000}), 55),
        ((3, None, {}), 8),
        ((100_000, 3), sum(math.comb(100_000, k) for k in (1, 2, 3))),
        ((100_000, None, {5000: 3}), 3 * 2**5000),
    ],
    ids=range(9),
)
def test_the_itemset_bound_is_the_least_one(arguments, itemsets):
    assert bounds.log_itemset_bound(*arguments) == pytest.approx(math.log(itemsets), rel=1e-10)


@pytest.mark.parametrize("items", [1, 50, 100_000])
def test_independence_gains_almost_nothing_on_the_union_bound(items):
    n = bounds.sample_size(0.01, 0.001, items)
    assert n == bounds.sample_size(0.01, 0.001, log_itemsets=items * math.log(2))
    assert 0.00099 < bounds.independent_failure_probability(0.01, n, items) < 0.001
    assert bounds.independent_failure_probability(0.01, 10, items) == 1


def test_independent_failure_probability_follows_its_formula():
    assert bounds.independent_failure_probability(0.1, 300, 5) == pytest.approx(1 - (1 - 2 * math.exp(-6)) ** 32)
    assert bounds.independent_failure_probability(0.1, 300, 100_000) == 1


@pytest.mark.parametrize(
    ("function", "arguments", "option"),
    [
        (bounds.sample_size, (0, 0.1), "epsilon"),
        (bounds.sample_size, (math.nan, 0.1), "epsilon"),
        (bounds.sample_size, (0.1, 1), "delta"),
        (bounds.sample_size, (0.1, 0.1, -1), "items"),
        (bounds.log_itemset_bound, (5, 0), "max_length"),
        (bounds.hoeffding, (0.1, 2.5), "n"),
        (bounds.binomial_tail, (10, "half", 1), "support"),
        (bounds.lowered_threshold, (0.1, 0, 0.1), "sample_size"),
        (bounds.lowered_threshold, (0.1, 10, 0), "miss_probability"),
        (bounds.least_sample_size, (0.1, 0.1, "chernoff"), "bound"),
    ],
)
def test_a_bad_argument_is_named(function, arguments, option):
    with pytest.raises(OptionError, match=f"`{option}="):
        function(*arguments)


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("--epsilon 0.01 --delta 0.01", "26492"),
        ("--epsilon 1% --delta 1% --items 50", "199779"),
        ("--epsilon 1% --delta 1% --items 10 --max-length 2", "46529"),
        ("--min-support 1% --sample-size 100000 --miss-probability 0.001", "0.00904"),
        ("--min-support 1% --miss-probability 0.001 --bound hoeffding", "34539"),
    ],
)
def test_the_command_prints_the_answer_alone(line, answer):
    result = CliRunner().invoke(sample_size_command, line, catch_exceptions=False)
    assert result.stdout == f"{answer}\n"
    assert "baskets" in result.stderr


@pytest.mark.parametrize(
    ("line", "remedy"),
    [
        ("--epsilon 0.01", "two questions"),
        ("--epsilon 0.01 --delta 0.01 --min-support 0.1", "two questions"),
        ("--epsilon 0.01 --delta 0.01 --max-length 2", "`items="),
        ("--min-support 1% --sample-size 1000 --miss-probability 0.001 --bound hoeffding", "sample_size=34539"),
    ],
)
def test_the_command_names_the_remedy(line, remedy):
    with pytest.raises(OptionError, match=remedy):
        CliRunner().invoke(sample_size_command, line, catch_exceptions=False)
