{# A CSV file in a script, for DuckDB. #}

{% block scan %}
{# What follows FROM. Left to itself, DuckDB's sniffer can drop rows and turn 007 into 7. #}
read_csv({{ path | text }}, header = true, skip = 0, delim = ',', quote = '"', escape = '"', comment = '',
    sample_size = -1, {% if texts is none %}all_varchar = true{% else %}types = {
        {%- for name in texts %}{{ ", " if not loop.first }}{{ name | text }}: 'VARCHAR'{% endfor -%}
    }{% endif %})
{% endblock %}

{% block tidied %}
{% import "sources/_text.sql" as m %}
{{ m.tidied(cell) }}
{% endblock %}

{% block check %}
-- Reads the file. Fails if it has anything that only fimsql's own reader takes as it is meant.
{% import "export/_plain_csv.sql" as csv %}
WITH lines AS (
    SELECT [{% for key in keys %}{{ ", " if not loop.first }}CAST({{ key }} AS VARCHAR){% endfor %}] AS id,
        CAST({{ item }} AS VARCHAR) AS item
        {%- for column in of_baskets %}, {{ column | name }} IS NOT NULL AS filled{{ loop.index }}{% endfor +%}
    FROM {{ typed }}
),
baskets AS (
    SELECT id, count(*) AS size, count(item) AS items
        {%- for column in of_baskets %}, count(*) FILTER (filled{{ loop.index }}) AS filled{{ loop.index }}{% endfor +%}
    FROM lines
    GROUP BY id
)
SELECT CASE WHEN count(*) > 0 THEN {{ csv.refusal("min(cause)") | indent(4) }} ELSE TRUE END AS plain
FROM (
    SELECT 'the id "' || part || '"' AS cause
    FROM (SELECT unnest(id) AS part, items = 0 AS bare FROM baskets)
    WHERE {{ csv.no_id("part", "bare", words) | indent(4) }}
    UNION ALL
    SELECT 'ids on first rows only' FROM baskets
    HAVING max(items) FILTER (id[1] IS NULL) > 1 AND max(items) FILTER (id[1] IS NOT NULL) = 1
    UNION ALL
    SELECT 'the item "' || item || '"' FROM lines
    WHERE contains(item, chr(10)) OR (lower(item) = lower({{ title | text }}) AND NOT regexp_matches(id[1], '\d'))
    {% for column in of_baskets %}
    UNION ALL
    SELECT {{ (column ~ " on one row of each basket") | text }} FROM baskets
    HAVING max(filled{{ loop.index }}) = 1 AND bool_or(filled{{ loop.index }} = 1 AND size > 1)
    {% endfor %}
    {% for column in compared %}
    {% set cell = column | name %}
    UNION ALL
    SELECT {{ (column ~ ' "') | text }} || {{ cell }} || '"' FROM {{ raw }}
    WHERE {{ csv.untidy(cell) }}
        {% if column in columns.typed %}
        OR lower({{ cell }}) IN ({{ words.MISSING | texts }}) OR (regexp_matches({{ cell }}, '\d')
        AND NOT regexp_full_match({{ cell }},
            '-?\d{1,18}|-?\d{0,15}[.]\d+|\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:[\d.]+)?)?|\d\d:\d\d(:[\d.]+)?'))
        {% endif %}
    {% endfor %}
)
{% endblock %}
