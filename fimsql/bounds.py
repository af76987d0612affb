"""The mathematics of sampling baskets: how many to draw, and how far to lower a threshold."""

from __future__ import annotations

import bisect
import math
from collections.abc import Iterable, Mapping
from fractions import Fraction
from numbers import Integral, Real
from statistics import NormalDist
from typing import Literal, get_args

from fimsql.spec.errors import OptionError

Bound = Literal["binomial", "hoeffding", "normal"]
BOUNDS: tuple[Bound, ...] = get_args(Bound)
_LOG_2 = math.log(2)


def binomial_tail(n: int, support: float, m: int) -> float:
    """The exact chance that more than `m` of `n` sampled baskets hold an itemset of this true support.

    Args:
        n: The number of baskets sampled.
        support: The itemset's true support, or the threshold.
        m: A number of baskets.
    """
    _whole(n, "n")
    _share(support, "support", one=True)
    _whole(m, "m", least=0)
    return _split(n, support, m + 1)[1]


def hoeffding(epsilon: float, n: int, two_sided: bool = False) -> float:
    """A bound on the chance that one itemset's support in `n` baskets is too high (or off either way) by `epsilon`.

    Args:
        epsilon: The error in a support.
        n: The number of baskets sampled.
        two_sided: Count an error either way.
    """
    _share(epsilon, "epsilon")
    _whole(n, "n")
    return (2 if two_sided else 1) * math.exp(-2 * epsilon**2 * n)


def sample_size(
    epsilon: float,
    delta: float,
    items: int | None = None,
    *,
    max_length: int | None = None,
    log_itemsets: float | None = None,
) -> int:
    """The baskets that put M supports all within `epsilon` with probability 1 - `delta`: ln(2M / delta) / (2 eps^2).

    M counts the itemsets of `items` items, or is given by its natural logarithm; with neither it is 1.

    Args:
        epsilon: The error in a support.
        delta: The chance allowed of a larger error.
        items: The number of different items.
        max_length: The most items in an itemset.
        log_itemsets: The natural logarithm of M, in place of `items`.
    """
    _share(epsilon, "epsilon")
    _share(delta, "delta")
    if items is not None:
        if log_itemsets is not None:
            raise OptionError("Give `items=` or `log_itemsets=`, not both.")
        log_itemsets = log_itemset_bound(items, max_length)
    elif max_length is not None:
        raise OptionError("`max_length=` bounds the itemsets only together with `items=`, the number of items.")
    elif log_itemsets is None:
        log_itemsets = 0
    elif not (isinstance(log_itemsets, Real) and 0 <= log_itemsets < math.inf):
        raise OptionError(f"`log_itemsets={log_itemsets}` must be a finite number, 0 or more.")
    return math.ceil(Fraction(_LOG_2 + log_itemsets - math.log(delta)) / (2 * Fraction(float(epsilon)) ** 2))


def log_itemset_bound(
    items: int, max_length: int | None = None, basket_sizes: Mapping[int, int] | None = None
) -> float:
    """ln of the least of: 2^items, the itemsets within `max_length`, and the sum of 2^size over the baskets.

    Args:
        items: The number of different items.
        max_length: The most items in an itemset.
        basket_sizes: The number of baskets of each size.
    """
    _whole(items, "items", least=0)
    bounds = [items * _LOG_2]
    if max_length is not None:
        _whole(max_length, "max_length")
        if max_length < items:
            bounds.append(_log_sum(_log_choose(items, length) for length in range(1, max_length + 1)))
    if basket_sizes is not None:
        for number in (*basket_sizes, *basket_sizes.values()):
            _whole(number, "basket_sizes", least=0)
        if subsets := [math.log(baskets) + size * _LOG_2 for size, baskets in basket_sizes.items() if baskets]:
            bounds.append(_log_sum(subsets))
    return min(bounds)


def independent_failure_probability(epsilon: float, n: int, items: int) -> float:
    """The chance that any of 2^items supports is off by `epsilon`, were they independent. They are not: no promise.

    Args:
        epsilon: The error in a support.
        n: The number of baskets sampled.
        items: The number of different items.
    """
    _whole(items, "items", least=0)
    one = hoeffding(epsilon, n, two_sided=True)
    if one >= 1:
        return 1.0
    # In logarithms, for 2^items overflows where the chance for one itemset underflows.
    log_rate = math.log(-math.log1p(-one)) if one > 1e-20 else _LOG_2 - 2 * epsilon**2 * n
    return -math.expm1(-math.exp(min(log_rate + items * _LOG_2, 700)))


def lowered_threshold(support: float, n: int, miss_probability: float, bound: Bound = "binomial") -> float:
    """The support at which to mine `n` sampled baskets, to miss a given frequent itemset no more often than that.

    It is zero or less when the sample is too small. "normal" is an approximation; the other two are proven.

    Args:
        support: The itemset's true support, or the threshold.
        n: The number of baskets sampled.
        miss_probability: The chance allowed of missing a given frequent itemset.
        bound: "binomial", "hoeffding" or "normal".
    """
    _check_lowering(support, miss_probability, bound)
    _whole(n, "sample_size")
    if bound != "binomial":
        return support - _margin(miss_probability, bound) / math.sqrt(n)
    return bisect.bisect_right(range(1, n + 1), miss_probability, key=lambda count: _split(n, support, count)[0]) / n


def least_sample_size(support: float, miss_probability: float, bound: Bound = "binomial") -> int:
    """The least number of baskets from which the lowered threshold is positive.

    Args:
        support: The itemset's true support, or the threshold.
        miss_probability: The chance allowed of missing a given frequent itemset.
        bound: "binomial", "hoeffding" or "normal".
    """
    _check_lowering(support, miss_probability, bound)
    if bound != "binomial":
        root = (Fraction(max(0, _margin(miss_probability, bound))) / Fraction(float(support))) ** 2
    else:  # where (1 - support)^n, the chance of not seeing the itemset at all, is the miss probability
        root = Fraction(math.log(miss_probability)) / Fraction(math.log1p(-support)) if support < 1 else Fraction(0)
    n = max(1, math.floor(root))
    if n > 2**53:  # doubles can no longer tell n from its neighbours
        return n + 1
    while lowered_threshold(support, n, miss_probability, bound) <= 0:
        n += 1
    return n


def _margin(miss_probability: float, bound: Bound) -> float:
    """How far the threshold is lowered, times the square root of the sample size."""
    if bound == "hoeffding":
        return math.sqrt(-math.log(miss_probability) / 2)
    return -NormalDist().inv_cdf(miss_probability) / 2


def _split(n: int, p: float, count: int) -> tuple[float, float]:
    """P(X < count) and P(X >= count), for X binomial and count >= 1. The small side is summed, so it stays precise."""
    if count > n:
        return 1.0, 0.0
    if p == 1:
        return 0.0, 1.0
    lower = count <= n * p or (count == 1 and n * p > 0.5)
    first = count - 1 if lower else count
    # Terms shrink away from the mean. A lower tail of successes is an upper tail of failures.
    start, odds = (n - first, (1 - p) / p) if lower else (first, p / (1 - p))
    term = total = 1.0
    for k in range(start, n):
        term *= odds * (n - k) / (k + 1)
        total += term
        if term < total * 1e-17:
            break
    tail = math.exp(_log_mass(n, p, first)) * total
    return (tail, 1 - tail) if lower else (1 - tail, tail)


def _log_mass(n: int, p: float, k: int) -> float:
    """ln P(X = k) by Stirling's series. A difference of lgammas would lose ten digits at a billion baskets."""
    if k in (0, n):
        return n * (math.log(p) if k else math.log1p(-p))
    excess = k - n * p
    deviance = k * math.log1p(excess / (n * p)) + (n - k) * math.log1p(-excess / (n * (1 - p)))
    correction = _stirling_error(n) - _stirling_error(k) - _stirling_error(n - k)
    return correction - deviance + math.log(n / (math.tau * k * (n - k))) / 2


def _stirling_error(n: int) -> float:
    if n < 100:
        return math.lgamma(n + 1) - (n + 0.5) * math.log(n) + n - math.log(math.tau) / 2
    return (1 / 12 - (1 / 360 - 1 / 1260 / n / n) / n / n) / n


def _log_choose(n: int, k: int) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)


def _log_sum(logarithms: Iterable[float]) -> float:
    terms = list(logarithms)
    largest = max(terms)
    return largest + math.log(math.fsum(math.exp(term - largest) for term in terms))


def _check_lowering(support: float, miss_probability: float, bound: str) -> None:
    _share(support, "support", one=True)
    _share(miss_probability, "miss_probability")
    if bound not in BOUNDS:
        raise OptionError(f"`bound={bound}` is not one of {', '.join(BOUNDS)}.")


def _share(value: float, option: str, one: bool = False) -> None:
    if isinstance(value, bool) or not isinstance(value, Real) or not (0 < value < 1 or (one and value == 1)):
        raise OptionError(f"`{option}={value}` must be a number above 0 and {'at most' if one else 'below'} 1.")


def _whole(value: object, option: str, least: int = 1) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or not least <= int(value) < 2**63:
        raise OptionError(f"`{option}={value}` must be a whole number, at least {least} and below 2^63.")
