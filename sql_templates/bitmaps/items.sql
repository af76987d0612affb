-- Pass 1. Reads the items' words. Gives the frequent items, with their words where one row holds them all.
{% import "bitmaps/_words.sql" as words %}
SELECT c.code AS id, c.grp AS parent, c.code AS last, s.n, c.baskets - s.n AS lost, c.need
    {{- ", " ~ words.names(weights, "w") if whole }}
FROM (
    SELECT id, CAST(sum({{ words.baskets(weights, "w") }}) AS BIGINT) AS n FROM {{ item_words }} AS w GROUP BY id
) AS s
JOIN {{ codes }} AS c ON c.code = s.id
{% if whole %}
JOIN {{ item_words }} AS w ON w.id = s.id
{% endif %}
WHERE s.n >= c.need
