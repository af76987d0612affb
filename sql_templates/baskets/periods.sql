{# Gives each basket a period of time, so that a test can compare it only with baskets of the same period. #}

{% block times %}
-- Reads the rows. Gives each basket its earliest time, as a number.
SELECT basket, group_id, {{ clock.ticks }} AS ticks
FROM (SELECT basket, min(group_id) AS group_id, min(time) AS time FROM {{ rows }} AS r GROUP BY basket) AS earliest
{% endblock %}

{% block blank %}
-- Reads the baskets' times. Gives the number that are blank.
SELECT count(*) - count(ticks) AS baskets FROM {{ times }}
{% endblock %}

{% block equal %}
-- Reads the baskets' times. Cuts each group into periods of about {{ size }} baskets. Baskets with the same time are
-- always in the same period.
WITH placed AS (
    SELECT basket, group_id, ticks, rank() OVER (PARTITION BY group_id ORDER BY ticks ASC NULLS LAST) - 1 AS earlier,
        count(ticks) OVER (PARTITION BY group_id) AS timed
    FROM {{ times }}
)
SELECT basket,
    CASE WHEN cut IS NULL THEN 0 ELSE dense_rank() OVER (PARTITION BY group_id ORDER BY cut ASC NULLS LAST) END
        AS period
FROM (
    SELECT basket, group_id,
        CASE WHEN ticks IS NOT NULL
            THEN divide(earlier * least(divide(timed, {{ size }}), {{ most }}), greatest(timed, 1))
        END AS cut
    FROM placed
) AS cuts
{% endblock %}

{% block dated %}
-- Reads the baskets' times. Gives their days, counted from 1970.
SELECT basket, group_id, CAST(floor(CAST(ticks AS DOUBLE) / {{ ticks_per_day | double }}) AS BIGINT) AS day_number
FROM {{ times }}
{% endblock %}

{% block days %}
-- Reads the baskets' days. Gives those that occur.
SELECT DISTINCT day_number FROM {{ dated }} AS d WHERE day_number IS NOT NULL
{% endblock %}

{% block units %}
-- Reads the baskets' days. Gives each group the shortest unit whose periods are large enough, if there is one.
SELECT d.group_id, CASE
    {% for unit in range(units) %}
    WHEN count(DISTINCT c.unit{{ unit }}) <= least(divide(sum(d.baskets), {{ least }}), {{ most }}) THEN {{ unit }}
    {% endfor %}
    ELSE -1 END AS unit
FROM (SELECT group_id, day_number, count(*) AS baskets FROM {{ dated }} AS d GROUP BY group_id, day_number) AS d
JOIN {{ calendar }} AS c ON c.day_number = d.day_number
GROUP BY d.group_id
{% endblock %}

{% block chosen %}
-- Reads the groups' units. Gives those that are in use.
SELECT DISTINCT unit FROM {{ chosen }} WHERE unit >= 0
{% endblock %}

{% block by_calendar %}
-- Reads the baskets' days. Gives each basket its period, in its group's unit.
WITH periods AS (
    SELECT group_id, day_number, dense_rank() OVER (PARTITION BY group_id ORDER BY period ASC) AS period
    FROM (
        SELECT d.group_id, d.day_number,
            CASE u.unit{% for unit in range(units) %} WHEN {{ unit }} THEN c.unit{{ unit }}{% endfor +%}
                ELSE 0 END AS period
        FROM (SELECT DISTINCT group_id, day_number FROM {{ dated }} AS d) AS d
        JOIN {{ calendar }} AS c ON c.day_number = d.day_number
        JOIN {{ chosen }} AS u ON u.group_id = d.group_id
    ) AS days
)
SELECT d.basket, coalesce(p.period, 0) AS period
FROM {{ dated }} AS d
LEFT JOIN periods AS p ON p.group_id = d.group_id AND p.day_number = d.day_number
{% endblock %}

{% block most %}
-- Reads the baskets' periods. Gives the most that a group has.
SELECT max(period) AS periods FROM {{ periods }}
{% endblock %}
