-- Reads itemsets with signatures. Gives those inside no other{{ " of the same count" if same_count }}.
SELECT *
FROM {{ itemsets }} AS s
WHERE NOT EXISTS (
    SELECT 1
    FROM (
        SELECT a.id AS inner_id, b.id AS outer_id
        FROM {{ itemsets }} AS a
        JOIN (SELECT id, length, n, signature, unnest(codes) AS code FROM {{ itemsets }}) AS b
            ON b.code = a.rarest{{ " AND b.n = a.n" if same_count }} AND b.length > a.length
        WHERE (a.signature & b.signature) = a.signature
    ) AS p
    {% if not exact %}
    -- With over 63 items, two can share a bit of the signature.
    JOIN {{ itemsets }} AS i ON i.id = p.inner_id
    JOIN {{ itemsets }} AS o ON o.id = p.outer_id AND list_has_all(o.codes, i.codes)
    {% endif %}
    WHERE p.inner_id = s.id
)
