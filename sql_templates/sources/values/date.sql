{# An expression: text in one of the formats as a timestamp or a time, else NULL. A time zone is left off, so that
   the hour stays the one written. #}
CAST(try_strptime(
    CASE WHEN strlen({{ cell }}) > 16
        THEN regexp_replace({{ cell }}, '(:\d\d(\.\d{1,6})?)\d* ?(Z|UTC|[-+]\d\d(:?\d\d)?)?$', '\1')
        ELSE {{ cell }} END,
    [{{ formats | texts }}]) AS {{ kind }})
