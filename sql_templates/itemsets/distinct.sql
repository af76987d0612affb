-- Reads itemsets that were found, perhaps many times over. Gives each once, as a node that is yet to be counted.
SELECT row_number() OVER () AS id, codes, length, 0 AS n, CASE WHEN length = 0 THEN codes END AS spare, 0 AS spares
FROM (
    SELECT DISTINCT codes, length
    FROM (
        SELECT codes, length FROM {{ found }} AS f
        {% if earlier %}
        UNION ALL SELECT codes, length FROM {{ earlier }}
        {% endif %}
    ) AS u
) AS d
