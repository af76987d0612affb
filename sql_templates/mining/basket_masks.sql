{# Each distinct basket as one mask. #}

{% block bits %}
-- Reads the codes. Gives each a bit that no other code of its group has.
{% import "mining/_words.sql" as words %}
SELECT code, group_id, {{ words.one_bit("place", "bit", width) }}
FROM (
    SELECT code, group_id, row_number() OVER (PARTITION BY group_id ORDER BY code DESC) - 1 AS place FROM {{ codes }}
) AS places
{% endblock %}

{% block root %}
-- Reads the coded rows. Gives each group's distinct baskets, as the conditional database of its empty itemset.
{% from "mining/_masks.sql" import each %}
SELECT node, {{ each("mask#", width) }}, count(*) AS weight
FROM (
    SELECT min(b.group_id) AS node, {{ each("bit_or(b.bit#) AS mask#", width) }}
    FROM {{ rows }} AS r
    JOIN {{ bits }} AS b ON b.code = r.code
    GROUP BY r.basket
) AS baskets
GROUP BY node, {{ each("mask#", width) }}
{% endblock %}
