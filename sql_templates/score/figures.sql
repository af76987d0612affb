-- Reads saved rules, and the counts of their parts. Gives them with their new figures, NULL where nothing was counted.
SELECT r.*, k.total, k.n AS new_count, k.a AS new_antecedent_count, k.c AS new_consequent_count
    {% for figure, counted in {"support": "total", "confidence": "a", "lift": "a * c", "leverage": "total"}.items() %}
    , CASE WHEN {{ counted }} > 0 THEN {{ measures[figure] }} END AS new_{{ figure }}
    {% endfor %}
FROM {{ rules }} AS r
JOIN (
    SELECT m.id, coalesce(min(g.baskets), 0) AS total
        {% for name in ("a", "c", "n") %}
        , coalesce(max(CASE WHEN p.part = {{ loop.index }} THEN s.n END), 0) AS {{ name }}
        {% endfor %}
    FROM (SELECT DISTINCT id, grp FROM {{ members }}) AS m
    LEFT JOIN {{ groups }} AS g ON g.grp = m.grp
    LEFT JOIN {{ parts }} AS p ON p.id = m.id
    LEFT JOIN {{ counts }} AS s ON s.codes = p.codes
    GROUP BY m.id
) AS k ON k.id = r.id
