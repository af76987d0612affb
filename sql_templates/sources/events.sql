{# Rows of customer, time and item. #}

{% block sessions %}
-- Reads rows by customer. Gives each the time at which its session began: the latest that follows a longer pause.
SELECT key1, max(CASE WHEN pause IS NULL OR pause > {{ gap }} THEN time END)
    OVER (PARTITION BY key1 ORDER BY time ASC) AS key2, item, {{ others | join(", ") }}
FROM (SELECT r.*, {{ clock.ticks }} - lag({{ clock.ticks }}) OVER (PARTITION BY key1 ORDER BY time ASC) AS pause
    FROM {{ rows }} AS r) AS paused
{% endblock %}

{% block days %}
-- Reads the rows. Gives their number, and how many times are midnights. Of plain numbers it gives how many could be
-- dates: a year with a month or a week, a year with a month and a day and perhaps an hour, or a year after those.
-- It then counts the others, but for stand-ins such as -1 and 99991231.
{% macro part(scale) %}(floor(t / {{ scale }}e0) - 100 * floor(t / {{ scale }}e2)){% endmacro %}
{% if clock.dated %}
SELECT count(*), count(CASE WHEN {{ clock.ticks }} % {{ clock.ticks_per_unit }} = 0 THEN 1 END), 0 FROM {{ rows }} AS r
{% else %}
SELECT count(*), count(CASE WHEN dated = 1 THEN 1 END),
    count(CASE WHEN dated = 0 AND t > 0 AND t NOT IN (999912, 999999, 99991231, 99999999) THEN 1 END)
FROM (
    SELECT t, CASE WHEN t BETWEEN 190001 AND 210053 AND {{ part(1) }} BETWEEN 1 AND 53
        {% for day in (1, 10**2, 10**4, 10**6, 10**9) %}
        OR t BETWEEN {{ 19000101 * day }} AND {{ 21001232 * day }}
            AND {{ part(100 * day) }} BETWEEN 1 AND 12 AND {{ part(day) }} BETWEEN 1 AND 31
        {% endfor %}
        OR t BETWEEN 1011900 AND 31122100 AND {{ part(100) }} = 20 AND {{ part(10**4) }} BETWEEN 1 AND 31
        THEN 1 ELSE 0 END AS dated
    FROM (SELECT CAST(time AS DOUBLE) AS t FROM {{ rows }} AS r) AS numbers
) AS judged
{% endif %}
{% endblock %}
