{# An expression: a wide row as one array of text or of numbers, after a first element that stands for the row. #}
[{{ "'1'" if text else 'CAST(1 AS DOUBLE)' }}
{%- for column, kind in columns %},
    {% if text and kind == 'VARCHAR' %}{{ column }}
    {%- elif text and kind in ('FLOAT', 'DOUBLE') -%}
        CASE WHEN NOT isnan({{ column }}) THEN CAST({{ column }} AS VARCHAR) END
    {%- elif text %}CAST({{ column }} AS VARCHAR)
    {%- elif kind == 'BOOLEAN' %}CAST(CAST({{ column }} AS INTEGER) AS DOUBLE)
    {%- else %}CAST({{ column }} AS DOUBLE){% endif %}
{% endfor %}]
