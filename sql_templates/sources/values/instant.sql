{# An expression: the time that is `written`, less the offset of its zone. NULL if it has none. #}
{% set offset = "replace(regexp_extract(%s, %s, 1), ':', '')" % (cell, zone | text) %}
timezone('UTC', CAST({{ written }} AS TIMESTAMP) - to_minutes(CASE
    WHEN {{ offset }} IN ('Z', 'UTC') THEN 0
    ELSE 60 * TRY_CAST({{ offset }}[1:3] AS INTEGER)
        + coalesce(TRY_CAST({{ offset }}[1] || {{ offset }}[4:5] AS INTEGER), 0)
END))
