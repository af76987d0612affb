"""The further questions: what changed, what replaces what, and what to offer."""

from __future__ import annotations

from typing import Any

from fimsql.output.table import PREVIEW_ROWS
from fimsql.reporting.content import Content
from fimsql.reporting.listing import Listing

_OFFERS_SHOWN = 30


def build(content: Content) -> dict[str, Any] | None:
    baskets, answers = f"{content.basket.capitalize()}s", content.mined.answers
    titles = {
        "compare": {"antecedent": "With", "consequent": "Also", "change": "On side b"}
        | {
            f"{column}_{side}": f"{title}, {side}"
            for column, title in (("count", baskets), ("confidence", "How often"), ("adjusted_lift", "Times expected"))
            for side in "ab"
        },
        "substitutes": {
            "item": "This",
            "substitute": "Or this",
            "customers": "Customers of both",
            "count": f"{baskets} with both",
            "expected": "By chance",
        },
        "recommend": {
            "item": "Beside",
            "companion": "Offer",
            "count": f"{baskets} with both",
            "confidence": "How often",
        },
    }
    return {
        name: Listing.of(content, answers[name], titles[name], _OFFERS_SHOWN if name == "recommend" else PREVIEW_ROWS)
        for name in titles
        if name in answers
    } or None
