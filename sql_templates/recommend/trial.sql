-- Reads what was offered to the later baskets. Gives, for each way of offering, how often the hidden item was in it.
{% from "saved/_items.sql" import spelling %}
{% for method, ranks, only in (
    ("rules", filled, "NOT r.filled"), ("rules, filled with bestsellers", filled, "TRUE"), ("bestsellers", baseline, "TRUE")
) %}
{{ "UNION ALL " if not loop.first }}SELECT {{ loop.index }} AS line, '{{ method }}' AS method, CAST({{ baskets }} AS BIGINT) AS baskets,
    CAST(count(DISTINCT r.basket) AS DOUBLE) / {{ baskets }} AS coverage, count(h.basket) AS hits,
    CAST(count(h.basket) AS DOUBLE) / {{ baskets }} AS hit_rate
FROM {{ ranks }} AS r
JOIN (
    SELECT place, FALSE AS filled, spelling FROM {{ offers }}
    UNION ALL
    SELECT place, TRUE AS filled, spelling FROM {{ bestsellers }}
) AS o ON o.place = r.place AND o.filled = r.filled
LEFT JOIN (SELECT basket, {{ spelling("item", fold) }} AS spelling FROM {{ later }} WHERE hidden) AS h
    ON h.basket = r.basket AND h.spelling = o.spelling
WHERE {{ only }}
{% endfor %}
