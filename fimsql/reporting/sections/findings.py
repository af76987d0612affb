"""The findings, as cards."""

from __future__ import annotations

from typing import Any

from fimsql.reporting.content import Content
from fimsql.reporting.patterns import ordered


def build(content: Content) -> dict[str, Any]:
    mined = content.mined
    weight = "value" if mined.asked["sort"] == "value" else "extra"
    having = {finding.segment.group for finding in content.findings}
    return {
        "cards": ordered(content.findings, weight, falling=True),
        "by_value": weight == "value",
        "value": mined.data.spec.value,
        "across": mined.data.spec.across,
        "needs_customers": "customers" in mined.rules.columns,
        "segments_without": [segment for segment in content.segments if segment.group not in having],
    }
