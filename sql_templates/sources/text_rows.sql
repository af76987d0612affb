-- Reads a CSV file; gives the columns needed as tidy text or integers, and marks the rows that have no values
-- or repeat the header.
{% import "sources/macros.sql" as m with context %}
SELECT
    {% for at in narrow %}
    {% set raw = 'raw' ~ at %}
    {% if at in integers %}
    TRY_CAST({{ raw }} AS BIGINT) AS cell{{ at }},
    CAST(cell{{ at }} AS VARCHAR) IS DISTINCT FROM {{ raw }} AS misfit{{ at }},
    {% elif keep_json | default(false) %}
    CASE WHEN prefix({{ raw }}, '["') THEN {{ raw }} ELSE {{ m.tidied(raw) }} END AS cell{{ at }},
    {% else %}
    {{ m.tidied(raw) }} AS cell{{ at }},
    {% endif %}
    {% endfor %}
    {% if wide %}
    *,
    {% endif %}
    {% for at, title in scan.header %}
    {{ "CASE WHEN contains(raw%d, %s) THEN (" % (at, title | text) if loop.first else "    AND" }} trim(raw{{ at }}, ' "' || chr(65279)) = {{ title | text }}
    {% endfor %}
    {{ ") IS TRUE ELSE FALSE END" if scan.header else "FALSE" }} AS repeated,
    CASE WHEN ascii(raw0) BETWEEN 33 AND 126 THEN FALSE
        ELSE NOT regexp_matches(concat({% for at in range(scan.width) %}raw{{ at }}{{ ', ' if not loop.last }}{% endfor %}), '[^\s\pZ]')
    END AS empty
FROM {{ m.read_csv(scan) }}
