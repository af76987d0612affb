-- Expressions that the templates in this folder share. It reads and gives nothing by itself.
{% macro trimmed(cell) %}nullif(trim({{ cell }}, ' ' || chr(9) || chr(10) || chr(13)), ''){% endmacro %}

{# DuckDB leaves the quotes on a field that has several spaces before it. #}
{% macro unquoted(cell) -%}
CASE WHEN prefix({{ cell }}, '  ') AND regexp_full_match({{ cell }}, ' +"([^"]|"")*" *')
        THEN replace(trim({{ cell }})[2:-2], '""', '"') ELSE {{ cell }} END
{%- endmacro %}

{# Text from a file: without spaces of any kind around it, with its accents composed, with plain spaces for no-break
   ones, and NULL if blank. Trimming is slow, so the first branch spares most values. #}
{% macro tidied(cell) -%}
CASE WHEN ascii({{ cell }}) > 32 AND strlen({{ cell }}) = length({{ cell }})
        AND NOT (suffix({{ cell }}, ' ') OR suffix({{ cell }}, chr(9)) OR suffix({{ cell }}, chr(10))
            OR suffix({{ cell }}, chr(13)) OR suffix({{ cell }}, chr(0)))
        THEN {{ cell }}
    ELSE nullif(nfc_normalize(regexp_replace(replace({{ unquoted(cell) }}, chr(160), ' '),
        '^[\s\pZ\x00\x{FEFF}]+|[\s\pZ\x00]+$', '', 'g')), '') END
{%- endmacro %}

{# A value that is there but says nothing: blank text, or NaN. #}
{% macro void(cell, kind) -%}
{% if kind == 'VARCHAR' %}({{ cell }} < '!' AND {{ trimmed(cell) }} IS NULL)
{%- elif kind in ('FLOAT', 'DOUBLE') %}isnan({{ cell }})
{%- else %}FALSE{% endif %}
{%- endmacro %}

{% macro keyless(keys) -%}
({% for key, kind in keys.items() %}{{ key }} IS NULL OR {{ void(key, kind) }}{{ ' OR ' if not loop.last }}{% endfor %})
{%- endmacro %}

{# Nothing is left to the sniffer, which drops and changes rows in silence. #}
{% macro read_csv(scan, untrimmed=false) -%}
read_csv([{{ scan.paths | texts }}],
    columns = { {%- for at in range(scan.width) %}'raw{{ at }}': 'VARCHAR'{{ ', ' if not loop.last }}{% endfor -%} },
    auto_detect = false, header = {{ scan.header }}, delim = {{ scan.delimiter | text }}, quote = '"',
    escape = '"', comment = '', strict_mode = true, allow_quoted_nulls = {{ not untrimmed }}, compression = 'none',
    hive_partitioning = false, max_line_size = {{ scan.line_bytes }}
    {#- Each thread would hold 2,048 rows of every column. #}{{ ', parallel = false' if scan.width > 500 }})
{%- endmacro %}
