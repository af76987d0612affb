-- Reads the coded rows. Gives each basket{{ " of one shard" if low is not none or high is not none }} as one row: the set of its codes, and as a mask its `head`,
-- the codes past {{ tail }}, which are the commonest. Where every row sets a bit of its own, there is no repeat to remove.
{% import "bitmaps/_words.sql" as words %}
SELECT basket, head,
    CASE WHEN size = CAST(bit_count(head) AS INTEGER) + bit_count(even) + bit_count(odd) THEN codes ELSE list_distinct(codes) END AS codes
FROM (
    SELECT r.basket, array_agg(r.code) AS codes, count(*) AS size, bit_or(b.head) AS head, bit_or(b.even) AS even, bit_or(b.odd) AS odd
    FROM {{ rows }} AS r
    JOIN (
        SELECT code, CASE WHEN code > {{ tail }} THEN bits ELSE 0 END AS head,
            CASE WHEN code <= {{ tail }} AND code % 2 = 0 THEN bits ELSE 0 END AS even,
            CASE WHEN code <= {{ tail }} AND code % 2 = 1 THEN bits ELSE 0 END AS odd
        FROM (SELECT code, {{ words.bit("code % 63") }} AS bits FROM {{ codes }}) AS c
    ) AS b ON b.code = r.code
    {% for operator, bound in ((">=", low), ("<", high)) if bound is not none %}
    {{ "WHERE" if loop.first else "    AND" }} r.basket {{ operator }} {{ bound }}
    {% endfor %}
    GROUP BY r.basket
) AS gathered
