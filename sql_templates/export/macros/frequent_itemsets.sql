{# Reads the macro's parameters. Gives the itemsets table. #}
{% from "export/macros/_arguments.sql" import mining_checks %}
{% set checks = mining_checks() %}
SELECT itemset, len(ranks) AS length, n AS count, CAST(n AS DOUBLE) / baskets AS support
FROM (
{% filter indent(first=true) %}{% include "export/macros/mine.sql" %}{% endfilter %}

)
ORDER BY n DESC, len(ranks) ASC, ranks ASC
