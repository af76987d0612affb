"""`mlxtend.frequent_patterns`, with the same signatures and frames, mined in DuckDB."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import fimsql
from fimsql.compat.supports import METRICS, rules_from_supports
from fimsql.spec.arguments import choice, fraction
from fimsql.spec.errors import OptionError, SourceError, optional

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd
else:
    pd, np = optional("pandas", "pandas"), optional("numpy", "pandas")

__all__ = ["apriori", "association_rules", "fpgrowth", "fpmax"]

_METRICS = list(METRICS)


def apriori(
    df: pd.DataFrame,
    min_support: float = 0.5,
    use_colnames: bool = False,
    max_len: int | None = None,
    verbose: int = 0,
    low_memory: bool = False,
    n_jobs: int = 1,
) -> pd.DataFrame:
    """The frequent itemsets of a one-hot frame.

    Args:
        df: A one-hot frame; for rules, a frame of `support` and `itemsets`.
        min_support: The share of rows that makes an itemset frequent.
        use_colnames: Give the columns' names, not their places.
        max_len: The most items in an itemset.
        verbose: Print the passes.
        low_memory: Changes nothing.
        n_jobs: Changes nothing.
    """
    return _itemsets(df, min_support, use_colnames, max_len, verbose)


def fpgrowth(
    df: pd.DataFrame,
    min_support: float = 0.5,
    null_values: bool = False,
    use_colnames: bool = False,
    max_len: int | None = None,
    verbose: int = 0,
) -> pd.DataFrame:
    """The same as `apriori`.

    Args:
        df: A one-hot frame; for rules, a frame of `support` and `itemsets`.
        min_support: The share of rows that makes an itemset frequent.
        null_values: Refused if true.
        use_colnames: Give the columns' names, not their places.
        max_len: The most items in an itemset.
        verbose: Print the passes.
    """
    _refuse(null_values)
    return _itemsets(df, min_support, use_colnames, max_len, verbose)


def fpmax(
    df: pd.DataFrame,
    min_support: float = 0.5,
    null_values: bool = False,
    use_colnames: bool = False,
    max_len: int | None = None,
    verbose: int = 0,
) -> pd.DataFrame:
    """The frequent itemsets that have no frequent superset, of any length.

    Args:
        df: A one-hot frame; for rules, a frame of `support` and `itemsets`.
        min_support: The share of rows that makes an itemset frequent.
        null_values: Refused if true.
        use_colnames: Give the columns' names, not their places.
        max_len: The most items in an itemset.
        verbose: Print the passes.
    """
    _refuse(null_values)
    return _itemsets(df, min_support, use_colnames, max_len, verbose, maximal=True)


def association_rules(
    df: pd.DataFrame,
    num_itemsets: int | None = 1,
    df_orig: pd.DataFrame | None = None,
    null_values: bool = False,
    metric: str = "confidence",
    min_threshold: float = 0.8,
    support_only: bool = False,
    return_metrics: Sequence[str] = _METRICS,
) -> pd.DataFrame:
    """The rules of any frame of `support` and `itemsets`.

    Args:
        df: A one-hot frame; for rules, a frame of `support` and `itemsets`.
        num_itemsets: The number of baskets.
        df_orig: Not read.
        null_values: Refused if true.
        metric: The measure that `min_threshold` is on.
        min_threshold: The least value of that measure.
        support_only: Give the support alone, which needs no subsets.
        return_metrics: The measures to give.
    """
    _refuse(null_values)
    if not {"support", "itemsets"} <= set(df.columns):
        raise SourceError("The frame needs the columns 'support' and 'itemsets', as apriori and fpgrowth give them.")
    if df.empty:
        raise SourceError("The frame of frequent itemsets is empty. Mine with a lower `min_support=`.")
    if not (pd.api.types.is_numeric_dtype(df["support"]) and df["support"].gt(0).fillna(False).all()):
        raise SourceError("Every 'support' must be a number above 0.")
    if text := next((itemset for itemset in df["itemsets"] if isinstance(itemset, str)), None):
        raise SourceError(
            f"The column 'itemsets' holds text such as {text[:60]!r}, as after a trip through CSV, and not sets. "
            "Keep the frame with to_pickle(), or turn each text back into a frozenset."
        )
    if not num_itemsets or num_itemsets < 0:
        raise OptionError(f"`num_itemsets={num_itemsets}` must be the number of baskets. It can be left out.")
    if np.isnan(min_threshold):
        raise OptionError("`min_threshold=nan` must be a number.")
    return rules_from_supports(
        dict(zip(map(frozenset, df["itemsets"]), df["support"], strict=True)),
        num_itemsets,
        None if support_only else choice(metric, "metric", METRICS),
        min_threshold,
        [choice(name, "return_metrics", METRICS) for name in return_metrics],
    )


def _refuse(null_values: bool) -> None:
    if null_values:
        raise OptionError(
            "`null_values=True` is not supported: every support is a share of all the rows. "
            "Use df.fillna(False) or df.dropna() first."
        )


def _itemsets(
    df: pd.DataFrame, min_support: float, use_colnames: bool, max_len: int | None, verbose: int, maximal: bool = False
) -> pd.DataFrame:
    support = fraction(min_support, "min_support")
    cells = _true_cells(df)
    if not cells["item"].count():
        return pd.DataFrame({"support": pd.Series(dtype=float), "itemsets": pd.Series(dtype=object)})
    with fimsql.mine(
        cells, basket="basket", item="item", min_support=support, max_length=max_len or None, maximal=maximal
    ) as found:
        if verbose:
            print(*found.passes, sep="\n")
        mined = found.itemsets(sort="itemset").df().sort_values("length", kind="stable", ignore_index=True)
    names = list(df.columns if use_colnames else range(df.shape[1]))
    itemsets = [frozenset(map(names.__getitem__, places)) for places in mined["itemset"]]
    return pd.DataFrame({"support": mined["count"] / len(df), "itemsets": pd.Series(itemsets, dtype=object)})


def _true_cells(df: pd.DataFrame) -> pd.DataFrame:
    """The row and column of each True. Positions spare the columns' names a trip through SQL, whatever their type."""
    if not isinstance(df, pd.DataFrame):
        raise SourceError(f"This takes a one-hot pandas DataFrame, not a {type(df).__name__}. fimsql.mine takes more.")
    holders = [_true_rows(name, column) for name, column in df.items()]
    # A row that is all False still counts, so it gets a blank item.
    holders.append(np.flatnonzero(np.bincount(np.concatenate([np.empty(0, int), *holders]), minlength=len(df)) == 0))
    items = np.repeat(np.arange(len(holders)), list(map(len, holders)))
    return pd.DataFrame(
        {"basket": np.concatenate(holders), "item": pd.arrays.IntegerArray(items, items == df.shape[1])}
    )


def _true_rows(name: object, column: pd.Series) -> np.ndarray:
    values = column.to_numpy()
    if values.dtype != bool:
        missing = pd.isna(values)
        if missing.any():
            raise SourceError(f"The column {name!r} has missing values. Use df.fillna(False) or df.dropna() first.")
        if len(misfits := values[(values != 0) & (values != 1)]):
            raise SourceError(f"The column {name!r} holds {misfits[0]}. The allowed values are True, False, 0 and 1.")
    return np.flatnonzero(values)
