"""The findings, as cards."""

from __future__ import annotations

from typing import Any

from fimsql.reporting.content import Content


def build(content: Content) -> dict[str, Any]:
    mined = content.mined
    having = {finding.segment.group for finding in content.findings}
    return {
        "cards": sorted(content.findings, key=lambda finding: finding.number),
        "by_value": mined.asked["sort"] == "value",
        "across_ranges": any(finding.rule["same_range"] is not None for finding in content.findings),
        "value": mined.data.spec.value,
        "across": mined.data.spec.across,
        "needs_customers": "customers" in mined.rules.columns,
        "segments_without": [segment for segment in content.segments if segment.group not in having],
    }
