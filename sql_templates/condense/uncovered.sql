-- Reads itemsets with signatures. Gives those inside no other{{ " of the same count" if same_count }}.
{% import "bitmaps/_words.sql" as words %}
SELECT s.*
FROM {{ itemsets }} AS s
LEFT JOIN (
    SELECT DISTINCT p.inner_id
    FROM (
        SELECT a.id AS inner_id, b.id AS outer_id
        FROM (SELECT id, length, n, {{ words.names(range(width), "s") }}, unnest(codes) AS code FROM {{ itemsets }} AS s) AS b
        JOIN {{ itemsets }} AS a ON b.code = a.rarest{{ " AND b.n = a.n" if same_count }}
        WHERE b.length > a.length{% for i in range(width) %} AND (a.w{{ i }} & b.w{{ i }}) = a.w{{ i }}{% endfor +%}
    ) AS p
    {% if not exact %}
    -- With so many items, two can share a bit of the signature.
    JOIN {{ itemsets }} AS i ON i.id = p.inner_id
    JOIN {{ itemsets }} AS o ON o.id = p.outer_id AND list_has_all(o.codes, i.codes)
    {% endif %}
) AS covered ON covered.inner_id = s.id
WHERE covered.inner_id IS NULL
