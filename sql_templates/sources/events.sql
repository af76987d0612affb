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
