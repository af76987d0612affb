-- Reads rules as SPMF's lines. Gives their sides and figures. An odd name is a JSON string there.
{% macro side(words) %}list_transform({{ words }},
    lambda word: CASE WHEN prefix(word, '"') THEN word ->> '$' ELSE word END){% endmacro %}
SELECT {{ side("words[:list_position(words, '==>') - 1]") }} AS antecedent,
    {{ side("words[list_position(words, '==>') + 1:list_position(words, '#SUP:') - 1]") }} AS consequent
    {% for figure, mark in {"count": "SUP", "confidence": "CONF", "lift": "LIFT"}.items() %}
    , CAST(words[list_position(words, '#{{ mark }}:') + 1] AS DOUBLE) AS {{ figure }}
    {% endfor %}
FROM (
    SELECT regexp_extract_all(line, '"(?:[^"\\]|\\.)*"|\S+') AS words
    FROM read_csv([{{ paths | texts }}], columns = {'line': 'VARCHAR'}, auto_detect = false, header = false,
        delim = chr(1), quote = '', escape = '', comment = '', compression = 'none', hive_partitioning = false)
    WHERE trim(line) <> ''
)
