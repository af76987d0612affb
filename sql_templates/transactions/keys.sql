-- Reads the source's rows. Gives each distinct basket an integer, and its segment another.
{% set segment %}{% for i in range(1, segments + 1) %}{{ ", " if i > 1 }}segment{{ i }}{% endfor %}{% endset %}
SELECT *, {{ "min(basket) OVER (PARTITION BY %s)" % segment if segments else 0 }} AS grp
FROM (
    SELECT row_number() OVER () AS basket, k.*
    FROM (
        SELECT DISTINCT key1{% for i in range(2, keys + 1) %}, key{{ i }}{% endfor %}{{ ", " ~ segment if segments }}
        FROM {{ rows }} AS r
    ) AS k
) AS numbered
