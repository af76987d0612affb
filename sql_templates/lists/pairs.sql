-- Pass 2 on sparse data. Reads the baskets' lists. Gives the frequent pairs, counted as one packed integer each.
SELECT row_number() OVER () AS id, s.parent, s.last AS sibling, s.last, s.n, p.n - s.n AS lost, p.need
FROM (
    SELECT CAST(divide(pair, {{ radix }}) AS INTEGER) AS parent, CAST(pair % {{ radix }} AS INTEGER) AS last, n
    FROM (
        {% for slice in range(slices) %}
        {{ "UNION ALL " if slice }}SELECT pair, count(*) AS n
        FROM (
            SELECT low * {{ radix }} + high AS pair
            FROM (
                SELECT low, unnest(codes) AS high
                FROM (SELECT unnest(codes) AS low, codes FROM {{ lists }} AS l) AS lows
                {% if one_in > 1 %}
                WHERE hash(low) % {{ one_in }} = 0 AND low % {{ slices }} = {{ slice }}
                {% elif slices > 1 %}
                WHERE low % {{ slices }} = {{ slice }}
                {% endif %}
            ) AS highs
            WHERE high > low
        ) AS pairs
        GROUP BY pair
        HAVING count(*) >= {{ need }}
        {% endfor %}
        {% if head_pairs %}
        UNION ALL SELECT pair, n FROM {{ head_pairs }}
        {% endif %}
    ) AS counted
) AS s
JOIN {{ level }} AS p ON p.id = s.parent
WHERE s.n >= p.need
    {% if kin %}
    AND NOT EXISTS (SELECT 1 FROM {{ kin }} AS k WHERE k.low = s.parent AND k.high = s.last)
    {% endif %}
