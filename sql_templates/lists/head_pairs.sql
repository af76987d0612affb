-- Reads the baskets' lists. Gives the count of each pair whose commoner item is in the head, with no row for each of its
-- baskets: a mask is spread over 21 words of three counters each, and those are added up for each first item.
{% set ones = 1 + 2 ** 21 + 2 ** 42 %}
SELECT low * {{ radix }} + high AS pair, sum((lanes[high % 21 + 1] >> high % 63 // 21 * 21) & {{ 2 ** 21 - 1 }})::BIGINT AS n
FROM (
    {% for shard in shards %}
    {{ "UNION ALL " if not loop.first }}SELECT low, [{% for i in range(21) %}{{ ", " if i }}sum(lane{{ i }})::BIGINT{% endfor %}] AS lanes
    FROM (
        SELECT unnest(codes) AS low, * EXCLUDE (codes)
        FROM (SELECT codes{% for i in range(21) %}, (head >> {{ i }}) & {{ ones }} AS lane{{ i }}{% endfor %} FROM {{ shard }} WHERE head <> 0)
    )
    GROUP BY low
    {% endfor %}
)
JOIN (SELECT range::INTEGER AS high FROM range({{ tail + 1 }}, {{ codes.rows + 1 }})) ON high > low
GROUP BY pair
HAVING n >= {{ need }}
