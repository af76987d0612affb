"""Settings that belong together, and the one place where combinations that make no sense are refused."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from fimsql.errors import OptionError, nearest
from fimsql.measures import ITEMSET_COLUMNS, OPTIONAL_MEASURES, RULE_COLUMNS
from fimsql.thresholds import Fraction, fraction, whole

MAX_ITEMSETS = 20_000_000
MAX_RULES = 20_000_000
SCRIPT_DEPTH = 16
COUNTINGS = ("auto", "bitmaps", "joins")


@dataclass(frozen=True)
class Apriori:
    """Exact, level by level. The default."""


@dataclass(frozen=True)
class SON:
    """Exact: mines chunks of whole baskets, then counts what they found on all the data."""

    #: By default, as many as the memory limit calls for.
    chunks: int | None = None

    def __post_init__(self) -> None:
        if self.chunks is not None:
            whole(self.chunks, "chunks")


@dataclass(frozen=True)
class Toivonen:
    """Exact: mines a sample at a lowered threshold, then checks it and its negative border on all the data."""

    sample_size: int | None = None
    #: The chance that the sample misses a given frequent itemset. A miss costs a round, never the answer.
    miss_probability: Fraction = 0.001
    bound: Literal["binomial", "hoeffding", "normal"] = "binomial"
    seed: int = 0

    def __post_init__(self) -> None:
        if self.sample_size is not None:
            whole(self.sample_size, "sample_size")
        _chance(self.miss_probability, "miss_probability")
        choice(self.bound, "bound", ("binomial", "hoeffding", "normal"))
        whole(self.seed, "seed", 0)


@dataclass(frozen=True)
class Sample:
    """An estimate: with probability 1 - delta, every support is within epsilon and nothing frequent is missed."""

    #: By default, half of the support threshold.
    epsilon: Fraction | None = None
    delta: Fraction = 0.01
    seed: int = 0

    def __post_init__(self) -> None:
        if self.epsilon is not None:
            _chance(self.epsilon, "epsilon")
        _chance(self.delta, "delta")
        whole(self.seed, "seed", 0)


Method = Apriori | SON | Toivonen | Sample
METHODS: dict[str, type[Method]] = {"apriori": Apriori, "son": SON, "toivonen": Toivonen, "sample": Sample}


@dataclass(frozen=True)
class Taxonomy:
    """A table of items and their categories. `levels` picks its columns, nearest first; by default, all the others."""

    source: object
    levels: Sequence[str] = ()
    #: The column of items. By default the one named as in the data, or else the first.
    item: str | None = None


@dataclass(frozen=True)
class Selection:
    """Which itemsets or rules are shown, and in what order."""

    closed: bool = False
    maximal: bool = False
    containing: tuple[str, ...] = ()
    antecedent: tuple[str, ...] = ()
    consequent: tuple[str, ...] = ()
    min_customers: int | None = None
    sort: str | None = None
    top: int | None = None

    @classmethod
    def of(cls, **options: Any) -> Selection:
        for name in ("containing", "antecedent", "consequent"):
            options[name] = texts(options.get(name))
        for name in ("min_customers", "top"):
            if options.get(name) is not None:
                whole(options[name], name)
        return cls(**options)

    @property
    def condensed(self) -> bool:
        return self.closed or self.maximal

    @property
    def constrained(self) -> bool:
        return bool(self.containing or self.antecedent or self.consequent)

    def within(self, mined: Selection) -> Selection:
        """This selection, narrowed by what was asked of `mine`."""
        allowed = {name.casefold() for name in mined.consequent}
        for name in self.consequent:
            if allowed and not allowed & {name.casefold(), name.partition("=")[0].casefold()}:
                raise OptionError(f"{name!r} is not among the consequents that were mined for. Mine again with it.")
        return replace(
            self,
            closed=self.closed or mined.closed,
            maximal=self.maximal or mined.maximal,
            containing=texts(mined.containing + self.containing),
            antecedent=texts(mined.antecedent + self.antecedent),
            consequent=self.consequent or mined.consequent,
            top=self.top or mined.top,
        )


@dataclass(frozen=True)
class RuleOptions:
    min_confidence: float
    min_lift: float | None
    max_consequent_length: int | None
    non_redundant: bool
    significant: float | None
    measures: tuple[str, ...]
    max_rules: int

    @classmethod
    def of(
        cls,
        min_confidence: Fraction = 0.1,
        min_lift: float | None = None,
        max_consequent_length: int | str | None = 1,
        non_redundant: bool = False,
        significant: Fraction | None = None,
        measure: str | Iterable[str] | None = None,
        max_rules: int = MAX_RULES,
    ) -> RuleOptions:
        if min_lift is not None and not (isinstance(min_lift, int | float) and 0 <= min_lift < float("inf")):
            raise OptionError(f"`min_lift={min_lift}` must be a number, 0 or more.")
        measures = texts(re.sub(r"[-\s]", "_", name.strip().lower()) for name in texts(measure))
        return cls(
            fraction(min_confidence, "min_confidence", zero=True),
            min_lift,
            None if max_consequent_length in ("all", None) else whole(max_consequent_length, "max_consequent_length"),
            non_redundant,
            None if significant is None else _chance(significant, "significant"),
            tuple(choice(name, "measure", OPTIONAL_MEASURES) for name in measures),
            whole(max_rules, "max_rules"),
        )


def texts(values: object) -> tuple[str, ...]:
    """One value or several, as distinct texts. Items of any type are matched by their text."""
    if values is None:
        return ()
    several = values if isinstance(values, Iterable) and not isinstance(values, str) else [values]
    return tuple(dict.fromkeys(str(value).lower() if isinstance(value, bool) else str(value) for value in several))


def choice(value: object, option: str, choices: Iterable[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise OptionError(f"`{option}={value}` is not one of {', '.join(choices)}.{nearest(str(value), choices)}")
    return value


def method_of(method: Method | str) -> Method:
    return method if isinstance(method, Method) else METHODS[choice(method, "method", METHODS)]()


def check_mining(method: Method, *, by: bool, carried: Iterable[str]) -> None:
    if not isinstance(method, Sample):
        return
    refused = {
        "`by=`, as its bound is for one population": by,
        "`value=` or `customer=`, as its bound is on supports alone": {"value", "customer"} & set(carried),
    }
    for reason in (reason for reason, applies in refused.items() if applies):
        raise OptionError(f"`method=sample` does not work with {reason}. Use an exact method.")


def check_showing(selection: Selection, rules: RuleOptions | None, method: Method, carried: Iterable[str]) -> list[str]:
    """Give the columns that the table will have, labels and segments aside, having checked that they will do."""
    columns = [*RULE_COLUMNS, *rules.measures] if rules else [*ITEMSET_COLUMNS]
    if rules and rules.significant:
        if isinstance(method, Sample):
            raise OptionError("`significant=` needs exact counts, which `method=sample` does not give.")
        columns.append("p_value")
    columns += [column for role, column in (("value", "value"), ("customer", "customers")) if role in carried]
    if selection.min_customers and "customers" not in columns:
        raise OptionError("`min_customers=` needs `customer=`, the column that says whose basket it is.")
    if selection.sort is not None:
        column = sort_key(selection.sort)[0]
        remedies = {"value": "`value=COL`", "customers": "`customer=COL`"}
        if rules:
            remedies |= {"p_value": "`significant=0.05`"} | {name: f"`measure={name}`" for name in OPTIONAL_MEASURES}
        if column not in columns and column in remedies:
            raise OptionError(f"To sort by {column}, add {remedies[column]}.")
        choice(column, "sort", columns)
    return columns


def sort_key(sort: str) -> tuple[str, bool]:
    """Read "lift" or "lift asc" as a column and whether it descends. By default the most telling rows come first."""
    column, direction = re.fullmatch(r"(?s)(.*?)(?:[\s:]+(asc|desc))?", sort.strip().lower()).groups()  # type: ignore[union-attr]
    column = re.sub(r"[-\s]", "_", column)
    if direction:
        return column, direction == "desc"
    return column, column not in ("itemset", "antecedent", "consequent", "p_value")


def _chance(value: Fraction, option: str) -> float:
    chance = fraction(value, option)
    if chance == 1:
        raise OptionError(f"`{option}={value}` must be below 1.")
    return chance
