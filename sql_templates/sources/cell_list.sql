{# An expression: a wide row as one array of text or of numbers, after a first element that stands for the row. #}
[{{ "'1'" if text else 'CAST(1 AS DOUBLE)' }}
{%- for column, kind in columns.items() %},
    {% if text and kind == 'VARCHAR' %}{{ column | name }}
    {%- elif text and kind in ('FLOAT', 'DOUBLE') %}CASE WHEN NOT isnan({{ column | name }}) THEN CAST({{ column | name }} AS VARCHAR) END
    {%- elif text %}CAST({{ column | name }} AS VARCHAR)
    {%- elif kind == 'BOOLEAN' %}CAST(CAST({{ column | name }} AS INTEGER) AS DOUBLE)
    {%- else %}CAST({{ column | name }} AS DOUBLE){% endif %}
{% endfor %}]
