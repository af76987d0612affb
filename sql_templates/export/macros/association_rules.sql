{# Reads the macro's parameters. Gives the rules table. #}
{% from "export/macros/_arguments.sql" import mining_checks, share, whole %}
{% set checks %}
{{ mining_checks() }}
WHEN ({{ share("min_confidence") }} BETWEEN 0 AND 1) IS NOT TRUE
    THEN error('min_confidence must be from 0 to 1, like 0.5 or ''50%''.')
WHEN min_lift IS NOT NULL AND ({{ share("min_lift") }} BETWEEN 0 AND 1e300) IS NOT TRUE
    THEN error('min_lift must be a number, 0 or more.')
WHEN (CAST(max_consequent_length AS VARCHAR) = 'all' OR {{ whole("max_consequent_length") }}) IS NOT TRUE
    THEN error('max_consequent_length must be a whole number, 1 or more, or ''all''.')
WHEN {{ whole("max_rules") }} IS NOT TRUE
    THEN error('max_rules must be a whole number, 1 or more.')
{%- endset %}
WITH RECURSIVE
fimsql_itemsets AS MATERIALIZED (
{% filter indent(first=true) %}{% include "export/macros/mine.sql" %}{% endfilter %}

),
-- Each round moves one more item to the consequent. That never raises confidence, so only rules that hold grow.
fimsql_rules(id, lhs, rhs, n, lhs_n, antecedent) AS (
    SELECT CAST(0 AS BIGINT), ranks, ranks[:0], n, n, itemset[:0] FROM fimsql_itemsets
    UNION ALL
    SELECT CASE WHEN id <= max_rules THEN id ELSE error('More than ' || max_rules || ' rules meet min_confidence. '
        || 'Raise it, min_support or min_count, set max_length, or raise max_rules.') END, * EXCLUDE (id)
    FROM (
        SELECT (SELECT max(id) FROM fimsql_rules) + row_number() OVER () AS id,
            a.ranks, list_append(r.rhs, r.moved), r.n, a.n, a.itemset
        FROM (
            SELECT lhs, rhs, n, unnest(lhs) AS moved FROM fimsql_rules
            WHERE len(rhs) < coalesce(TRY_CAST(max_consequent_length AS BIGINT), 2147483647)
        ) AS r
        JOIN fimsql_itemsets AS a ON a.ranks = [kept FOR kept IN r.lhs IF kept <> r.moved]
        WHERE r.moved > coalesce(r.rhs[-1], 0) AND CAST(r.n AS DOUBLE) / a.n >= {{ share("min_confidence") }}
    )
)
SELECT * EXCLUDE (lhs, rhs)
FROM (
    SELECT antecedent, consequent, n AS count, a AS antecedent_count, c AS consequent_count,
        {% for measure, formula in measures.items() %}
        {{ formula }} AS {{ measure }},
        {% endfor %}
        lhs, rhs
    FROM (
        SELECT antecedent, s.itemset AS consequent, r.n, lhs_n AS a, s.n AS c, baskets AS total, lhs, rhs
        FROM fimsql_rules AS r JOIN fimsql_itemsets AS s ON s.ranks = r.rhs
    )
)
WHERE lift >= coalesce({{ share("min_lift") }}, 0)
ORDER BY leverage DESC, confidence DESC, lhs ASC, rhs ASC
