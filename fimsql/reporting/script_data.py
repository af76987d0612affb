"""What the page's script is told, as JSON. Patterns and items are known by their numbers."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from fimsql.reporting import spreadsheet
from fimsql.reporting.columns import Column, columns_of
from fimsql.reporting.content import Content
from fimsql.reporting.patterns import Pattern
from fimsql.reporting.strength import WORDS


def script_data(content: Content) -> dict[str, Any]:
    columns = columns_of(content)
    return {
        "basket": content.basket,
        "minCount": content.mined.result.min_count,
        "allItemsKnown": content.all_items_known,
        "strengths": list(WORDS.items()),
        "csvHeader": spreadsheet.header(content, columns),
        "items": [
            {"name": item.name, "code": item.code, "baskets": item.baskets, "inRules": item.in_rules}
            for item in content.items.values()
        ],
        "patterns": [_pattern(content, pattern, columns) for pattern in content.patterns],
    }


def _pattern(content: Content, pattern: Pattern, columns: Sequence[Column]) -> dict[str, Any]:
    rule = pattern.rule
    return {
        "number": pattern.number,
        "segment": str(pattern.segment.group),
        "antecedent": [item.number for item in pattern.antecedent],
        "consequent": [item.number for item in pattern.consequent],
        "strength": pattern.strength,
        "linked": pattern.strength != "chance" and rule["adjusted_lift"] >= content.mined.scale.mild,
        "doubtful": pattern.doubtful,
        "support": rule["support"],
        "figures": {column.key: _finite(rule.get(column.key)) for column in columns},
        "csv": spreadsheet.line(pattern, columns),
    }


def _finite(figure: float | None) -> float | None:
    """JSON has no infinity, and the figure is only sorted by."""
    return None if figure is None or math.isnan(figure) else max(-1e300, min(float(figure), 1e300))
