"""The keywords that several functions share. `Source`, `mine` and `Result` say what each means."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TypedDict

from fimsql.api.source import SourceOptions
from fimsql.spec.arguments import Fraction
from fimsql.spec.methods import Method


class Thresholds(TypedDict, total=False):
    min_support: Fraction | None
    min_count: int | None


class Lengths(TypedDict, total=False):
    min_length: int | None
    max_length: int | None


class FirstRows(TypedDict, total=False):
    sort: str | None
    top: int | None


class Containing(TypedDict, total=False):
    containing: object


class Sides(TypedDict, total=False):
    antecedent: object
    consequent: object


class Limit(TypedDict, total=False):
    max_itemsets: int | None


class WhichItemsets(Thresholds, Lengths, Containing, total=False):
    closed: bool
    maximal: bool


class MineOptions(SourceOptions, WhichItemsets, Sides, Limit, total=False):
    across: str | None
    top: int | None
    method: Method | str | None
    counting: str | None


class ItemsetsOptions(WhichItemsets, FirstRows, total=False):
    min_customers: int | None


class RulesOptions(ItemsetsOptions, Sides, total=False):
    min_lift: float | None
    max_consequent_length: int | str | None
    non_redundant: bool
    adjust: bool
    within: str | Sequence[str] | None
    significant: Fraction | None
    test: str | None
    measure: str | Iterable[str] | None
    max_rules: int | None
