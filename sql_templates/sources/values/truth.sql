{# An expression: 1 where the text is a word for yes, 0 where it is one for no, and otherwise NULL. #}
CAST(CASE WHEN lower({{ cell }}) IN ({{ yes | texts }}) THEN 1 WHEN lower({{ cell }}) IN ({{ no | texts }})
    THEN 0 END AS DOUBLE)
