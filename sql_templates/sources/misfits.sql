-- Reads a column of text; gives for each way of reading it a value that cannot be read so, or NULL.
{% import "sources/macros.sql" as m with context %}
SELECT
    {% for reading in readings %}
    min(CASE WHEN {{ reading }} IS NULL AND lower(trim({{ cell }})) NOT IN ({{ m.texts(missing) }}) THEN {{ cell }} END){{ ',' if not loop.last }}
    {% endfor %}
FROM {{ rows }}
