{# An expression: a number as a DOUBLE, with NaN as NULL. #}
{{ "CASE WHEN NOT isnan(%s) THEN " % cell if floating }}CAST({{ cell }} AS DOUBLE){{ " END" if floating }}
