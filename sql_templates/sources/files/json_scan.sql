-- Reads JSON files; gives their rows, typed by every line and not by a sample.
SELECT *
FROM read_json([{{ paths | texts }}], sample_size = -1, union_by_name = true, map_inference_threshold = -1,
    field_appearance_threshold = 0, dateformat = 'iso', timestampformat = 'iso', compression = 'uncompressed',
    {% if columns %}
    columns = { {%- for column, kind in columns.items() -%}
        {{ column | text }}: {{ kind | text }}{{ ', ' if not loop.last }}{% endfor -%} },
    {% endif %}
    hive_partitioning = false)
