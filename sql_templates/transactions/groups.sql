-- Reads the baskets. Gives each group's number of them, and `need`: the least count that is frequent there.
{% set segment %}{% for i in range(1, segments + 1) %}, segment{{ i }}{% endfor %}{% endset %}
WITH sizes AS (
    {% if segments %}
    SELECT grp, count(*) AS baskets{{ segment }} FROM {{ numbers }} GROUP BY grp{{ segment }}
    {% elif numbers %}
    SELECT 0 AS grp, count(*) AS baskets FROM {{ numbers }}
    {% else %}
    SELECT 0 AS grp, count(DISTINCT basket) AS baskets FROM {{ rows }} AS r
    {% endif %}
)
{% if support.fraction is none %}
SELECT grp, baskets, CAST({{ support.count }} AS BIGINT) AS need{{ segment }}
FROM sizes
{% else %}
{% set least = support.fraction | double %}
SELECT grp, baskets,
    -- The rounded product can be one off: 7 of 100 meets 0.07, though ceil(0.07 * 100) is 8.
    greatest({{ support.count }}, CASE
        WHEN baskets = 0 THEN 1
        WHEN CAST(guess - 1 AS DOUBLE) / baskets >= {{ least }} THEN guess - 1
        WHEN CAST(guess AS DOUBLE) / baskets >= {{ least }} THEN guess
        ELSE guess + 1
    END) AS need{{ segment }}
FROM (SELECT *, CAST(ceil({{ least }} * baskets) AS BIGINT) AS guess FROM sizes) AS guessed
{% endif %}
