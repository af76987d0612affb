"""`fimsql sample-size`: the sampling bounds, with no data."""

from __future__ import annotations

import click

from fimsql import bounds
from fimsql.spec.arguments import fraction
from fimsql.spec.errors import OptionError


@click.command("sample-size", short_help="How many baskets to sample, or how far to lower a threshold.")
@click.option("--epsilon", metavar="SHARE", help="The largest error allowed in a support, like 0.01 or 1%.")
@click.option("--delta", metavar="SHARE", help="The chance allowed of a larger error.")
@click.option("--items", type=int, metavar="K", help="Cover every itemset of K items at once, not just one itemset.")
@click.option("--max-length", type=int, metavar="N", help="With --items, cover only itemsets up to this length.")
@click.option("--min-support", metavar="SHARE", help="The threshold to lower.")
@click.option(
    "--sample-size", type=int, metavar="N", help="Baskets sampled. Left out, prints the fewest that would do."
)
@click.option("--miss-probability", metavar="SHARE", help="The chance allowed of missing a given frequent itemset.")
@click.option("--bound", type=click.Choice(bounds.BOUNDS), help="How to lower the threshold.  [default: binomial]")
def sample_size_command(
    epsilon: str | None,
    delta: str | None,
    items: int | None,
    max_length: int | None,
    min_support: str | None,
    sample_size: int | None,
    miss_probability: str | None,
    bound: bounds.Bound | None,
) -> None:
    """Print how many baskets an estimate needs, or the lowered threshold at which to mine a sample.

    \b
    Examples:
      fimsql sample-size --epsilon 0.01 --delta 0.01 --items 50
      fimsql sample-size --min-support 1% --sample-size 100000 --miss-probability 0.001
    """
    sizing = any(value is not None for value in (epsilon, delta, items, max_length))
    lowering = any(value is not None for value in (min_support, sample_size, miss_probability, bound))
    if epsilon and delta and not lowering:
        answer, explanation = _size(fraction(epsilon, "epsilon"), fraction(delta, "delta"), items, max_length)
    elif min_support and miss_probability and not sizing:
        support, miss = fraction(min_support, "min_support"), fraction(miss_probability, "miss_probability")
        answer, explanation = _lowered(support, sample_size, miss, bound or "binomial")
    else:
        raise OptionError(
            "Ask one of two questions.\nFor a sample size: `epsilon=` and `delta=`, perhaps with `items=`.\n"
            "For a lowered threshold: `min_support=`, `sample_size=` and `miss_probability=`."
        )
    click.echo(answer)
    click.echo(explanation, err=True)


def _size(epsilon: float, delta: float, items: int | None, max_length: int | None) -> tuple[str, str]:
    n = bounds.sample_size(epsilon, delta, items, max_length=max_length)
    itemsets = "one given itemset" if items is None else f"every itemset of {items:,} items"
    length = f" up to length {max_length}" if max_length else ""
    return str(n), (
        f"{n:,} baskets put the support of {itemsets}{length} within {epsilon:g} of the truth, "
        f"except with probability at most {delta:g}."
    )


def _lowered(support: float, n: int | None, miss: float, bound: bounds.Bound) -> tuple[str, str]:
    least = bounds.least_sample_size(support, miss, bound)
    if n is None:
        return str(least), f"From {least:,} baskets on, the {bound} bound leaves a threshold above zero."
    lowered = bounds.lowered_threshold(support, n, miss, bound)
    if lowered <= 0:
        raise OptionError(
            f"With {n:,} baskets the {bound} bound lowers the threshold to {lowered:.3g}, where everything is "
            f"frequent. It is positive from `sample_size={least}` on."
        )
    return repr(lowered), (
        f"Mining {n:,} sampled baskets at support {lowered:.3g} misses a given itemset of support {support:g} or more "
        f"with probability {'about' if bound == 'normal' else 'at most'} {miss:g}."
    )
