-- Pass 2 on sparse data. Reads the basket lines. Gives the frequent pairs, counted as one packed integer each.
SELECT row_number() OVER () AS id, s.parent, s.last AS sibling, s.last, s.n, p.n - s.n AS lost, p.need
FROM (
    SELECT CAST(divide(pair, {{ radix }}) AS INTEGER) AS parent, CAST(pair % {{ radix }} AS INTEGER) AS last, count(*) AS n
    FROM (
        SELECT a.code * {{ radix }} + b.code AS pair
        FROM {{ lines }} AS a
        JOIN {{ lines }} AS b ON b.basket = a.basket AND b.code > a.code
        {% if one_in > 1 %}
        WHERE hash(a.code) % {{ one_in }} = 0
        {% endif %}
    ) AS pairs
    GROUP BY pair
    HAVING count(*) >= {{ need }}
) AS s
JOIN {{ level }} AS p ON p.id = s.parent
WHERE s.n >= p.need
    {% if kin %}
    AND NOT EXISTS (SELECT 1 FROM {{ kin }} AS k WHERE k.low = s.parent AND k.high = s.last)
    {% endif %}
