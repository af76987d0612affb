-- Gives, for each shape of condensed itemset, every choice of its spare items that fits, as their positions.
WITH positions AS (SELECT CAST(i + 1 AS INTEGER) AS i FROM range({{ reach[0] }}) AS t(i)),
picks1 AS (SELECT list_value(i) AS positions, i AS top FROM positions)
{% for most in reach[1:] %}
, picks{{ loop.index + 1 }} AS (
    SELECT list_append(p.positions, t.i) AS positions, t.i AS top
    FROM picks{{ loop.index }} AS p JOIN positions AS t ON t.i > p.top AND t.i <= {{ most }}
)
{% endfor %}
SELECT s.length, s.spares, p.positions, p.chosen
FROM {{ shapes }} AS s
JOIN (
    {% for most in reach %}
    {{ "UNION ALL " if not loop.first }}SELECT positions, top, {{ loop.index }} AS chosen FROM picks{{ loop.index }}
    {% endfor %}
) AS p ON p.top <= s.spares AND s.length + p.chosen <= {{ longest }}
