"""The options that choose which itemsets or rules are shown, and the checks that those options fit together."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

from fimsql.spec.arguments import chance, choice, fraction, texts, whole
from fimsql.spec.errors import OptionError
from fimsql.spec.measures import ADJUSTED_MEASURES, ITEMSET_COLUMNS, OPTIONAL_MEASURES, RULE_COLUMNS
from fimsql.spec.methods import Method, Sample

MAX_RULES = 20_000_000
TESTS = ("like-for-like", "fisher")


@dataclass(frozen=True)
class Selection:
    """Which itemsets or rules are shown, and in what order."""

    closed: bool = False
    maximal: bool = False
    containing: tuple[str, ...] = ()
    antecedent: tuple[str, ...] = ()
    consequent: tuple[str, ...] = ()
    min_length: int | None = None
    #: Whether to keep only the rules whose sides differ in the `across` column.
    across: bool = False
    min_customers: int | None = None
    sort: str | None = None
    top: int | None = None

    @classmethod
    def of(cls, arguments: Mapping[str, Any]) -> Selection:
        """From a call's keywords."""
        given = {each.name: arguments[each.name] for each in fields(cls) if arguments.get(each.name) is not None}
        for name in given.keys() & {"containing", "antecedent", "consequent"}:
            given[name] = texts(given[name])
        for name in given.keys() & {"min_length", "min_customers", "top"}:
            whole(given[name], name)
        shortest, longest = given.get("min_length"), arguments.get("max_length")
        if shortest and longest is not None and shortest > whole(longest, "max_length"):
            raise OptionError(f"`min_length={shortest}` is more than `max_length={longest}`.")
        given["across"] = bool(given.get("across"))
        return cls(**given)

    @property
    def condensed(self) -> bool:
        return self.closed or self.maximal

    @property
    def constrained(self) -> bool:
        return bool(self.containing or self.antecedent or self.consequent)

    def sorting(self, columns: Iterable[str]) -> Selection:
        """Check that `sort` names one of these columns, and return this selection."""
        if self.sort is not None:
            choice(sort_key(self.sort)[0], "sort", columns)
        return self

    def within(self, mined: Selection) -> Selection:
        """This selection, narrowed by what was asked of `mine`."""
        allowed = {name.casefold() for name in mined.consequent}
        for name in self.consequent:
            if allowed and not allowed & {name.casefold(), name.partition("=")[0].casefold()}:
                raise OptionError(f"{name!r} is not among the consequents that were mined for. Mine again with it.")
        if self.min_length and mined.min_length and self.min_length < mined.min_length:
            raise OptionError(f"This result is of {mined.min_length} items or more. Mine again for shorter itemsets.")
        return replace(
            self,
            closed=self.closed or mined.closed,
            maximal=self.maximal or mined.maximal,
            containing=texts(mined.containing + self.containing),
            antecedent=texts(mined.antecedent + self.antecedent),
            consequent=self.consequent or mined.consequent,
            min_length=max(self.min_length or 0, mined.min_length or 0) or None,
            across=mined.across,
            top=self.top or mined.top,
        )


@dataclass(frozen=True)
class RuleOptions:
    """The fields are the keywords of `Result.rules`, checked."""

    min_confidence: float = 0.1
    min_lift: float | None = None
    #: None allows a consequent of any length.
    max_consequent_length: int | None = 1
    non_redundant: bool = False
    adjust: bool = False
    significant: float | None = None
    test: str | None = None
    measure: tuple[str, ...] = ()
    max_rules: int = MAX_RULES

    @classmethod
    def of(cls, arguments: Mapping[str, Any]) -> RuleOptions:
        """From a call's keywords."""
        given = cls(**{each.name: arguments[each.name] for each in fields(cls) if arguments.get(each.name) is not None})
        lift, longest = given.min_lift, arguments.get("max_consequent_length", 1)
        if lift is not None and not (isinstance(lift, int | float) and 0 <= lift < float("inf")):
            raise OptionError(f"`min_lift={lift}` must be a number, 0 or more.")
        if given.test is not None and given.significant is None:
            raise OptionError("`test=` says how `significant=0.05` tests, which was not given.")
        measures = texts(re.sub(r"[-\s]", "_", name.strip().lower()) for name in texts(given.measure))
        return replace(
            given,
            min_confidence=fraction(given.min_confidence, "min_confidence", zero=True),
            max_consequent_length=None if longest in ("all", None) else whole(longest, "max_consequent_length"),
            significant=None if given.significant is None else chance(given.significant, "significant"),
            adjust=bool(given.adjust or arguments.get("within")),
            test=given.test and choice(given.test, "test", TESTS),
            measure=tuple(choice(name, "measure", OPTIONAL_MEASURES) for name in measures),
            max_rules=whole(given.max_rules, "max_rules"),
        )

    @property
    def like_for_like(self) -> bool:
        return self.adjust or bool(self.significant and self.test != "fisher")


def check_showing(selection: Selection, rules: RuleOptions | None, method: Method, carried: Iterable[str]) -> list[str]:
    """Check that the options fit together, and return the table's columns, apart from its labels and segments."""
    columns = [*ITEMSET_COLUMNS]
    if rules:
        adjusted = [*ADJUSTED_MEASURES, *["extra_value"] * ("value" in carried)]
        columns = [*RULE_COLUMNS, *(adjusted if rules.adjust else ()), *rules.measure]
        columns += ["p_value"] * bool(rules.significant)
        if (rules.significant or rules.adjust) and isinstance(method, Sample):
            asked = "`significant=`" if rules.significant else "`adjust=True`"
            raise OptionError(f"{asked} needs exact counts, which `method=sample` does not give.")
    columns += [column for role, column in (("value", "value"), ("customer", "customers")) if role in carried]
    if selection.min_customers and "customers" not in columns:
        raise OptionError("`min_customers=` needs `customer=`, the column that says whose basket it is.")
    if selection.sort is not None:
        column = sort_key(selection.sort)[0]
        remedies = {"value": "`value=COL`", "customers": "`customer=COL`"}
        if rules:
            remedies |= {"p_value": "`significant=0.05`"} | {name: f"`measure={name}`" for name in OPTIONAL_MEASURES}
            remedies |= dict.fromkeys(ADJUSTED_MEASURES, "`adjust=True`")
            remedies["extra_value"] = "`adjust=True` and `value=COL`"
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
    return column, column not in ("itemset", "sequence", "antecedent", "consequent", "item", "substitute", "p_value")
