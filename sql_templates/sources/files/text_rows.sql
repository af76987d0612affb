-- Reads a CSV file. Gives the columns needed as tidy text or integers. It marks the rows that have no values, that
-- repeat the header, or that have a field long enough to hold rows which a stray quote swallowed.
{% import "sources/_text.sql" as m %}
SELECT
    {% for at in narrow %}
    {% if at in integers %}
    TRY_CAST(raw{{ at }} AS BIGINT) AS cell{{ at }},
    CAST(cell{{ at }} AS VARCHAR) IS DISTINCT FROM raw{{ at }} AS misfit{{ at }},
    {% else %}
    {{ m.tidied('raw' ~ at) }} AS cell{{ at }},
    {% endif %}
    {% endfor %}
    {% if raw %}
    *,
    {% endif %}
    {% for at, title in header %}
    {{ "CASE WHEN contains(raw%d, %s) THEN (" % (at, title | text) if loop.first else "    AND" }}
        trim(raw{{ at }}, ' "' || chr(65279)) = {{ title | text }}
    {% endfor %}
    {{ ") IS TRUE ELSE FALSE END" if header else "FALSE" }} AS repeated,
    CASE WHEN ascii(raw0) BETWEEN 33 AND 126 THEN FALSE
        ELSE NOT regexp_matches(concat(raw{{ range(scan.width) | join(", raw") }}), '[^\s\pZ]')
    END AS empty,
    {% for at in worded[:50] %}
    {{ "CASE " if loop.first }}WHEN contains(raw{{ at }}, chr(10))
        AND len(string_split(raw{{ at }}, {{ scan.delimiter | text }})) >= {{ scan.width }}
        THEN TRUE{{ " END" if loop.last }}
    {% else %}
    FALSE
    {% endfor %}
    AS swallowed
FROM {{ m.read_csv(scan, untrimmed) }}
