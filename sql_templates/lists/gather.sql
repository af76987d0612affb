-- Reads the coded rows. Gives each basket{{ " of one shard" if low is not none or high is not none }} as one row: the set of its codes, and as a mask its `head`,
-- the codes past {{ tail }}, which are the commonest. Where every row sets a bit of its own, there is no repeat to remove.
{% import "bitmaps/_words.sql" as words %}
SELECT basket, head, CASE WHEN size = bit_count(head) + bit_count(signature) THEN codes ELSE list_distinct(codes) END AS codes
FROM (
    SELECT basket, array_agg(code) AS codes, count(*) AS size,
        bit_or(CASE WHEN code > {{ tail }} THEN bits ELSE 0 END) AS head,
        bit_or(CASE WHEN code > {{ tail }} THEN 0 ELSE bits END) AS signature
    FROM (SELECT basket, code, {{ words.bit("code % 63") }} AS bits FROM {{ rows }} AS r) AS r
    {% for operator, bound in ((">=", low), ("<", high)) if bound is not none %}
    {{ "WHERE" if loop.first else "    AND" }} basket {{ operator }} {{ bound }}
    {% endfor %}
    GROUP BY basket
) AS gathered
