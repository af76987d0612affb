{# Rows of customer, time and item. #}

{% block untimed %}
-- Reads the rows. Gives the number that have no time.
SELECT count(*) AS untimed FROM {{ rows }} AS r WHERE NOT ({{ timed }})
{% endblock %}

{% block timed %}
-- Reads the rows. Gives those that have a time.
SELECT * FROM {{ rows }} AS r WHERE {{ timed }}
{% endblock %}

{% block sessions %}
-- Reads rows by customer. Gives each the time at which its session began: the latest that follows a longer pause.
SELECT key1, max(CASE WHEN pause IS NULL OR pause > {{ gap }} THEN time END) OVER (PARTITION BY key1 ORDER BY time ASC) AS key2,
    item, {{ others | join(", ") }}
FROM (SELECT r.*, {{ clock.ticks }} - lag({{ clock.ticks }}) OVER (PARTITION BY key1 ORDER BY time ASC) AS pause FROM {{ rows }} AS r) AS paused
{% endblock %}

{% block date_keys %}
-- Reads rows whose time is an integer. Gives 1 if every one could be a year, a month and a day.
SELECT min(CASE WHEN time BETWEEN 19000101 AND 21001231 AND time % 10000 BETWEEN 101 AND 1231 AND time % 100 BETWEEN 1 AND 31 THEN 1 ELSE 0 END) AS dates
FROM {{ rows }} AS r
WHERE time IS NOT NULL
{% endblock %}
