-- Reads the groups. Where too few itemsets were shown, lowers the threshold to the count of the item ranked {{ rank }};
-- or, past the last item, halves it.
SELECT g.grp, g.baskets, CAST(greatest(1, CASE
    {% if shown %}
        WHEN s.itemsets >= {{ top }} THEN g.need
        WHEN r.n IS NULL THEN divide(g.need, 2)
        ELSE least(r.n, g.need - 1)
    {% else %}
        WHEN r.n < g.baskets THEN r.n
        ELSE g.baskets
    {% endif %}
    END) AS BIGINT) AS need
FROM {{ groups }} AS g
LEFT JOIN (
    SELECT grp, n, row_number() OVER (PARTITION BY grp ORDER BY n DESC) AS place FROM {{ counts }}
) AS r ON r.grp = g.grp AND r.place = {{ rank }}
{% if shown %}
LEFT JOIN (SELECT grp, count(*) AS itemsets FROM {{ shown }} GROUP BY grp) AS s ON s.grp = g.grp
{% endif %}
