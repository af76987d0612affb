"""`fimsql cover` and `fimsql items`."""

from __future__ import annotations

from fimsql.cli import options as shared
from fimsql.cli.console import asking
from fimsql.cli.options import option

cover_command = asking(
    "cover",
    "List the baskets behind a finding: those that hold all of its items.",
    {
        "Which baskets": [
            option("--containing", "ITEM", "Those with this item. Repeat it for each.", multiple=True, required=True),
            shared.TOP,
        ],
        "Source": shared.SOURCE,
        "What is read": shared.MINED,
        "Names, money and people": [
            *shared.LABELS,
            option("--value", "COL", "Add the sum of this column or expression over the items named."),
            option("--customer", "COL", "Add the customer."),
        ],
        "Limits": shared.RESOURCES,
        "Output": shared.OUTPUT,
    },
    ["fimsql cover orders.csv --basket order_id --item product --containing gin --containing tonic"],
)

items_command = asking(
    "items",
    "Find items by part of their name, with the baskets that hold each.",
    {
        "Which items": [option("--search", "WORDS", "Those whose name or code has each of these in it."), shared.TOP],
        "Source": shared.SOURCE,
        "What is read": [*shared.FILTERS, *shared.TAXONOMY, *shared.LABELS],
        "Limits": shared.RESOURCES,
        "Output": shared.OUTPUT,
    },
    ["fimsql items orders.csv --basket order_id --item sku --label name --search 'red wine'"],
)
