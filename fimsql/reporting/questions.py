"""`fimsql.report`. It asks the same questions as a user can, with the same defaults, and hands the tables to a page."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any, Unpack

import fimsql
from fimsql.analysis.distinct import STRONG
from fimsql.api.keywords import takes_keywords
from fimsql.api.mine import MineRules, asking_to_mine, search, shown_rules
from fimsql.api.result import Result
from fimsql.mining.significance import ALPHA
from fimsql.output.table import Table
from fimsql.reporting.content import Mined
from fimsql.reporting.page import destination, write
from fimsql.reporting.strength import Scale
from fimsql.sources.files.paths import input_files
from fimsql.spec.arguments import Fraction
from fimsql.spec.budget import DETAILING
from fimsql.spec.errors import OptionError, SourceError
from fimsql.spec.methods import Apriori, Sample, method_of
from fimsql.spec.selection import RuleOptions, Selection, check_showing
from fimsql.spec.thresholds import MIN_ADJUSTED_LIFT, Support

_NEXT_SHOWN, _COMPANIONS_SHOWN = 15, 3


class Report(str):
    """What a page holds, in words, such as "18 findings and 355 rules".

    Attributes:
        summary: How its rules were found.
        notes: Anything else worth knowing, a sentence each.
    """

    summary: str
    notes: list[str]

    def __new__(cls, holds: str, summary: str, notes: list[str]) -> Report:
        self = super().__new__(cls, holds)
        self.summary, self.notes = summary, notes
        return self


@takes_keywords
def report(
    source: object,
    path: str | os.PathLike[str],
    *,
    title: str | None = None,
    between: str | None = None,
    min_confidence: Fraction = 0.1,
    **options: Unpack[MineRules],
) -> Report:
    """Write the findings and the rules as one HTML page that works offline. It needs the `report` extra.

    With no threshold, that of the rules rises from 1% as far as is needed to keep 10,000 itemsets of each length.

    The arguments are those of `mine`, `Result.report` and `Result.rules`.
    """
    asking, method = asking_to_mine(source, options), method_of(options.get("method"))
    shown = shown_rules(options) | {"min_confidence": min_confidence}
    path = destination(path, input_files(asking.spec.source))
    adjusted = RuleOptions.of(shown | {"adjust": not isinstance(method, Sample) or shown.get("adjust")})
    check_showing(Selection.of(shown), adjusted, method, asking.spec.carry)
    # Whether an itemset is closed or maximal can be told only under one threshold for all lengths.
    free = isinstance(method, Apriori) and not (Support.given(options) or Selection.of(options).condensed)
    with search(asking, {**options, "top": None, "across": None}, DETAILING if free else None) as found:
        return write_report(found, path, title, between, shown, {})


def write_report(
    found: Result,
    path: str | os.PathLike[str],
    title: str | None,
    between: str | None,
    rule_options: Mapping[str, Any],
    further_columns: Mapping[str, Any],
) -> Report:
    """`further_columns` are those of the source that the result was mined without."""
    path = destination(path, found._data.inputs.files())
    if found.estimate and between:
        raise OptionError("`between=` needs exact counts, which `method=sample` does not give.")
    if further_columns and not found.estimate:
        found = found._read_again(**further_columns)
    found = found._for_a_report()

    asked: Any = {**rule_options, "sort": rule_options.get("sort") or ("leverage" if found.estimate else "extra")}
    significant = findings = None
    answers: dict[str, Table] = {}
    if found.estimate:
        rules = found.rules(**asked)
    else:
        rules = found.rules(**asked | {"adjust": True})
        significant = found.rules(**asked | {"adjust": True, "significant": ALPHA, "test": None})
        named = {name: asked.get(name) for name in ("containing", "antecedent", "consequent")}
        findings = found.findings(**named, sort="value" if asked["sort"] == "value" else None)
        answers = _further_answers(found, between)
    selection = Selection.of(asked).within(found._miner.asked)
    settings = {"min_confidence": RuleOptions.of(asked).min_confidence, "max_length": found._miner.search.max_length}
    settings |= asked | asdict(selection) | {"across": found._data.spec.across}
    scale = Scale(STRONG, MIN_ADJUSTED_LIFT)
    holds = write(Mined(found, found._data, rules, significant, findings, answers, scale, settings, title), path)
    return Report(holds, rules.summary, found.notes)


def _further_answers(found: Result, between: str | None) -> dict[str, Table]:
    """By the name of their command. They are about all segments together."""
    source, spec, answers = found._source.unsegmented(), found._data.spec, {}
    if between:
        answers["compare"] = fimsql.compare(source, between=between)
    if not found._data.source.attributes:
        if spec.customer:
            with contextlib.suppress(SourceError):  # no basket has a customer
                answers["substitutes"] = fimsql.substitutes(source)
        answers["recommend"] = fimsql.recommend(source, per_item=True, top=_COMPANIONS_SHOWN)
    if spec.time and spec.customer:
        answers["next"] = fimsql.next(source, max_length=2, significant=ALPHA, top=_NEXT_SHOWN)
    return answers
