{# The attributes layout, from its cells. #}

{% block values %}
-- Reads cells; gives each attribute's values that are not blank, with their counts.
{% import "sources/_text.sql" as m %}
SELECT place, cell, cells
FROM (
    SELECT place, {{ cell }} AS cell, count(*) AS cells FROM {{ cells }} AS filled WHERE place > 0 GROUP BY 1, 2
) AS counted
WHERE {{ m.trimmed('cell') }} IS NOT NULL
{% endblock %}

{% block sizes %}
-- Reads attributes' values; gives per attribute how many there are, and how many have a digit.
SELECT place, count(*), count(CASE WHEN regexp_matches(cell, '[0-9]') THEN 1 END)
FROM {{ values }}
GROUP BY place
{% endblock %}

{% block words %}
-- Reads an attribute's values; gives some that are no number.
SELECT cell FROM {{ values }} AS own WHERE {{ number }} IS NULL LIMIT 20
{% endblock %}

{% block names %}
-- Reads attributes' values, titles and bins; gives each value's item, column=value or column=range.
SELECT parsed.place, cell, title || '=' || coalesce(label, {{ "spelled, " if spellings }}cell) AS item
FROM (
    SELECT place, cell,
        {% for number, places in readings.items() %}
        {{ 'CASE ' if loop.first }}WHEN place IN ({{ places | join(', ') }}) THEN {{ number }}{{ ' END' if loop.last }}
        {% else %}
        CAST(NULL AS DOUBLE)
        {% endfor %}
        AS amount
    FROM {{ values }}
) AS parsed
JOIN {{ titles }} AS titles ON titles.place = parsed.place
LEFT JOIN {{ ranges }} AS ranges ON ranges.place = parsed.place AND amount >= low AND amount < high
{{ "LEFT JOIN %s AS s ON s.place = parsed.place AND s.written = cell" % spellings if spellings }}
{% endblock %}
