-- Reads the slices' figures, and their conditions and synonyms as texts. Gives the rows of the result.
{% macro listed(is_other) -%}
(SELECT turn, array_agg(words ORDER BY place ASC) AS texts FROM {{ texts }} WHERE is_other = {{ is_other }}
    GROUP BY turn)
{%- endmacro %}
SELECT f.turn, f.group_id, f.sentence, own.texts AS slice, f.n AS count, f.support, f.past AS before, f.actual,
    f.expected, f.extra, f.p_value,
    coalesce(others.texts, list_slice(list_value(CAST('' AS VARCHAR)), 1, 0)) AS same_as
FROM {{ figures }} AS f
JOIN {{ listed(0) }} AS own ON own.turn = f.turn
LEFT JOIN {{ listed(1) }} AS others ON others.turn = f.turn
