-- Reads files with a basket on each line and no quotes. Gives a row per basket and field.
{% import "sources/_text.sql" as m %}
{% set line = "replace(line, chr(9), ' ')" if style.spmf else "line" %}
{% set pieces = "string_split(%s, %s)" % ("ltrim(%s)" % line if ids else line, style.delimiter | text) %}
WITH fields AS (
    {% if ids %}
    SELECT {{ pieces }}[1] AS basket, unnest(list_append({{ pieces }}[2:], '')) AS field
    {% else %}
    SELECT row_number() OVER () AS basket, unnest({{ pieces }}) AS field
    {% endif %}
    FROM read_csv([{{ paths | texts }}], columns = {'line': 'VARCHAR'}, auto_detect = false, header = false,
        delim = chr(1), quote = '', escape = '', comment = '', compression = 'none', hive_partitioning = false)
    WHERE ascii(line) BETWEEN 33 AND 126 OR regexp_matches(line, '[^\s\pZ]')
)
{% if integers %}
SELECT basket,
    CASE WHEN CAST(TRY_CAST(field AS BIGINT) AS VARCHAR) = field THEN CAST(field AS BIGINT)
        ELSE error('not an integer') END AS item
FROM fields
WHERE field <> ''
{% else %}
SELECT {{ m.tidied('basket') if ids else 'basket' }} AS basket, {{ m.tidied('field') }} AS item
FROM fields
{% endif %}
