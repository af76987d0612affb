-- Reads a result. Gives it for JSON, which has no infinity.
SELECT {% for column, kind in columns %}
    {% set cell = column | name %}
    {{ ", " if not loop.first }}{{ "CASE WHEN isfinite(%s) THEN %s END" % (cell, cell) if kind == "DOUBLE" else cell }} AS {{ cell }}
{% endfor %}
FROM ({{ rows }})
