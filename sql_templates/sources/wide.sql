{# An expression: a cell of a wide table as a DOUBLE or as text, and NULL if it is blank. #}
{% import "sources/_text.sql" as m %}
{% if tidy %}
{{ m.tidied(cell) }}
{% else %}
{% set void = m.void(cell, column.kind) | trim %}
{% set value = "CAST(%s AS %s)" % (cell, "DOUBLE" if column.is_amount else "VARCHAR") %}
{{ value if void == "FALSE" else "CASE WHEN NOT %s THEN %s END" % (void, value) }}
{% endif %}
