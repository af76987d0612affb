{# An expression: whether a one-hot `cell` says that the item is there. NULL if it says neither yes nor no. #}
{% import "sources/macros.sql" as m with context %}
{% if text %}
CASE WHEN cell = '1' OR lower(cell) IN ({{ m.texts(yes) }}) THEN TRUE
    WHEN cell IS NULL OR lower(cell) IN ({{ m.texts(no) }}) THEN FALSE
    ELSE TRY_CAST(replace(cell, ',', '.') AS DOUBLE) > 0 END
{% else %}
TRUE
{% endif %}
