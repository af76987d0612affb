{# Reading the column of times. #}

{% block finer %}
{# An expression: the nanoseconds that the cell has beyond its microseconds. #}
CASE WHEN strlen({{ cell }}) > 20
    THEN CAST(rpad(regexp_extract({{ cell }}, ':\d\d[.,]\d{6}(\d{1,3})', 1), 3, '0') AS INTEGER) ELSE 0 END
{% endblock %}

{% block parsed %}
{# An expression: the cell as a timestamp, in UTC if it has a zone; else NULL. A whole number may end in .0. Bare digits
   must fill the format, since 1022024 could be either of two days. And %Y would take 24 for the year 24. #}
{% set text = "regexp_replace(%s, %s, '\\1')" % (cell, "'(:\\d\\d[.,]\\d{6})\\d+'" if "." in form or "," in form
    else "'^(\\d+)\\.0*$'") %}
{% set stamp = "try_strptime(%s, %s)" % (text, form | text) %}
CASE WHEN year({{ stamp }}) >= 1000
        AND (NOT regexp_full_match({{ text }}, '\d{5,}') OR strftime({{ stamp }}, {{ form | text }}) = {{ text }})
    THEN {{ "timezone('UTC', %s)" % stamp if "%z" in form.lower() else stamp }} END
{% endblock %}

{% block texts %}
-- Reads the rows. Gives their different times, as text.
SELECT DISTINCT CAST({{ text }} AS VARCHAR) AS written FROM {{ rows }} AS r WHERE r.time IS NOT NULL
{% endblock %}

{% block recast %}
-- Reads each text with its time. Gives the time as {{ kind }}, on its way to another engine.
SELECT written, CAST(moment AS {{ kind }}) AS moment FROM {{ moments }} WHERE moment IS NOT NULL
{% endblock %}

{% block joined %}
-- Reads the rows, and each text with its time. Gives the rows with those times.
SELECT {% for name in names %}r.{{ name }}, {% endfor %}m.moment AS time
FROM {{ rows }} AS r
LEFT JOIN {{ moments }} AS m ON m.written = CAST({{ text }} AS VARCHAR)
{% endblock %}
