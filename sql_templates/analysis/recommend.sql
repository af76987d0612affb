{# Recommendations. #}

{% block usable %}
-- Reads saved rules. Gives those that meet the thresholds, and offer nothing that is excluded.
{% from "analysis/_items.sql" import members %}
SELECT *
FROM {{ rules }}
WHERE confidence >= {{ options.min_confidence | double }}
    {% if options.min_lift %}
    AND lift >= {{ options.min_lift | double }}
    {% endif %}
    {% if excluded %}
    AND id NOT IN (
        SELECT m.id
        FROM {{ members(rules) }} AS m
        JOIN {{ excluded }} AS x ON x.name = CAST(m.item AS VARCHAR)
    )
    {% endif %}
{% endblock %}

{% block unknown %}
-- Reads a cart. Gives its items that are in no antecedent.
{% from "analysis/_items.sql" import spelling %}
SELECT item
FROM {{ cart }}
WHERE {{ spelling("item", fold) }} NOT IN (
    SELECT {{ spelling("m.item", fold) }} FROM (SELECT {{ "unnest(antecedent)" | element }} AS item FROM {{ rules }}) AS m
) AND item IS NOT NULL
ORDER BY item ASC
{% endblock %}

{% block rows %}
-- Reads each basket's ranked offers. Gives the columns of the recommendations. A bestseller has no `because`.
{% macro typed(item) %}{{ "CAST(%s AS VARCHAR)" % item if as_text else item }}{% endmacro %}
{% set item = "coalesce(%s, %s)" % (typed("o.item"), typed("b.item")) if bestsellers else "o.item" %}
SELECT {% for i in range(1, keys + 1) %}{{ "k.key%d" % i if numbers else "r.basket" }} AS key{{ i }}, {% endfor +%}
    r.rank, {{ item }} AS item, o.because, {{ "coalesce(o.confidence, b.confidence)" if bestsellers else "o.confidence" }} AS confidence,
    coalesce({{ "l.label, " if labels }}o.label, CAST({{ item }} AS VARCHAR)) AS item_label, o.because_labels
FROM {{ ranks }} AS r
LEFT JOIN {{ offers }} AS o ON o.place = CASE WHEN NOT r.filled THEN r.place END
{% if bestsellers %}
LEFT JOIN {{ bestsellers }} AS b ON b.place = CASE WHEN r.filled THEN r.place END
{% endif %}
{% if numbers %}
JOIN {{ numbers }} AS k ON k.basket = r.basket
{% endif %}
{% if labels %}
LEFT JOIN {{ labels }} AS l ON CAST(l.item AS VARCHAR) = CAST({{ item }} AS VARCHAR)
{% endif %}
{% endblock %}
