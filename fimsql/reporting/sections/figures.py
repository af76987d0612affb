"""The findings again, in the figures that an analyst would check."""

from __future__ import annotations

from typing import Any

from fimsql.reporting.content import Content
from fimsql.reporting.listing import Listing


def build(content: Content) -> dict[str, Any] | None:
    if content.mined.findings is None:
        return None
    titles = {
        "antecedent": "With",
        "consequent": "Also",
        "count": f"{content.basket.capitalize()}s",
        "expected": "By chance",
        "adjusted_lift": "Times expected",
        "lift": "Plain lift",
        "p_value": "p-value",
    }
    return {"listing": Listing.of(content, content.mined.findings, titles)}
