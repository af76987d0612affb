{# An expression: a number as a DOUBLE, with NaN as NULL. #}
{% if floating %}CASE WHEN NOT isnan({{ cell }}) THEN CAST({{ cell }} AS DOUBLE) END{% else %}CAST({{ cell }} AS DOUBLE){% endif %}
