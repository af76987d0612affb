{# Questions about files, and the rows that were read from them. #}

{% block readable %}
-- Reads every field of a CSV file, to learn whether DuckDB can. The number is of no interest.
{% import "sources/_text.sql" as m %}
SELECT max(strlen(concat(raw{{ range(scan.width) | join(", raw") }})))
FROM {{ m.read_csv(scan) }}
{% endblock %}

{% block oddities %}
-- The rows with each mark; and for each column that was taken for integers, whether it is not.
SELECT count(*) FILTER (empty), count(*) FILTER (repeated), bool_or(swallowed)
    {%- for at in integers %}, bool_or(misfit{{ at }} AND NOT repeated){% endfor +%}
FROM {{ rows }}
{% endblock %}

{% block blank_runs %}
-- Among the first rows with an item: how often an id is followed by none, and how many ids are repeats.
SELECT count(*) FILTER (id IS NULL AND above IS NOT NULL), count(id) - count(DISTINCT id)
FROM (
    SELECT id, lag(id) OVER () AS above
    FROM (SELECT {{ key }} AS id FROM {{ rows }} WHERE {{ item }} IS NOT NULL LIMIT 10000)
)
{% endblock %}

{% block empty_lines %}
-- The number of lines in which every field is blank.
SELECT count(*) FROM (SELECT basket FROM {{ fields }} GROUP BY basket HAVING count(item) = 0)
{% endblock %}

{% block rounded %}
-- For each column of doubles, whether it is of whole numbers too long for them.
SELECT
    {% for column in columns %}
    bool_and({{ column | name }} = floor({{ column | name }}))
        AND max(abs({{ column | name }})) >= 2 ** 63{{ ',' if not loop.last }}
    {% endfor %}
FROM {{ rows }}
{% endblock %}

{% block partial_columns %}
-- Each column that some of the Parquet files lack, with one of those.
WITH held AS (SELECT DISTINCT file_name, lower(name) AS name FROM parquet_schema([{{ paths | texts }}]))
SELECT name, min(file_name)
FROM (FROM (SELECT DISTINCT file_name FROM held), (SELECT DISTINCT name FROM held) EXCEPT FROM held)
GROUP BY name
{% endblock %}
