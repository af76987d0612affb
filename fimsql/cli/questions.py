"""`fimsql compare` and `fimsql substitutes`."""

from __future__ import annotations

from fimsql.cli import options as shared
from fimsql.cli.console import asking
from fimsql.cli.options import option

compare_command = asking(
    "compare",
    "Say which links changed: before and after a date, or between one store and the rest.",
    {
        "What is compared": [
            option("--between", "COL_OR_SQL", "Something with two values. Side a has the lower.", required=True),
            shared.TIME,
            shared.CUSTOMER,
            shared.WITHIN,
        ],
        "Source": shared.SOURCE,
        "What is mined": [*shared.FILTERS, *shared.TAXONOMY],
        "Thresholds": [
            option("--min-support", "SHARE", "The share of all baskets that a pair must be in."),
            option("--min-count", "N", "The same in baskets. With neither: the 50,000 commonest pairs.", type=int),
        ],
        "What is shown": [shared.CONTAINING, shared.SORT, shared.TOP, *shared.LABELS],
        "Limits": shared.LIMITS,
        "Output": shared.OUTPUT,
    },
    [
        "fimsql compare orders.csv --basket order_id --item product --between \"day >= '2025-07-01'\"",
        "fimsql compare orders.csv --basket order_id --item product --between \"store = 'North'\" --customer card",
    ],
)

substitutes_command = asking(
    "substitutes",
    "Say what replaces what: items that the same customers buy, but seldom together.",
    {
        "Whose baskets": [
            option("--customer", "COL", "The customer.", required=True),
            option("--time", "COL_OR_SQL", "Count only the time when both items were on sale."),
            shared.WITHIN,
        ],
        "Source": shared.SOURCE,
        "What is mined": [*shared.FILTERS, *shared.TAXONOMY],
        "Thresholds": [
            option("--min-support", "SHARE", "The share of baskets that each item must be in."),
            option("--min-count", "N", "The same in baskets. With neither: the 500 commonest items.", type=int),
        ],
        "What is shown": [
            shared.CONTAINING,
            shared.SORT,
            shared.TOP,
            *shared.LABELS,
        ],
        "Limits": shared.RESOURCES,
        "Output": shared.OUTPUT,
    },
    ["fimsql substitutes orders.csv --basket order_id --item product --customer card"],
)
