-- Reads the itemsets counted in each round. Gives the frequent ones.
SELECT s.id * {{ counts | length }} + s.part AS id, s.codes, s.length, s.n, s.spare, s.spares
FROM (
    {% for part in counts %}
    {{ "UNION ALL " if not loop.first }}SELECT *, {{ loop.index0 }} AS part FROM {{ part }}
    {% endfor %}
) AS s
JOIN {{ codes }} AS c ON c.code = list_extract(s.codes, 1)
WHERE s.n >= c.need
