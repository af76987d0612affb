-- Reads files with a basket on each line and no quotes; gives a row per basket and field.
{% import "sources/macros.sql" as m with context %}
WITH fields AS (
    SELECT row_number() OVER () AS basket,
        unnest(string_split({{ "replace(line, chr(9), ' ')" if spmf else 'line' }}, {{ delimiter | text }})) AS field
    FROM read_csv([{{ m.texts(paths) }}], columns = {'line': 'VARCHAR'}, auto_detect = false, header = false,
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
SELECT basket, {{ m.tidied('field') }} AS item
FROM fields
{% endif %}
