-- Reads rules, and their sides as items. Gives the columns of the rules table.
SELECT r.id, r.grp, x.codes AS antecedent, y.codes AS consequent, r.n AS count, r.a AS antecedent_count, r.c AS consequent_count
    {% for measure, formula in measures.items() %}
    , {{ formula }} AS {{ measure }}
    {% endfor %}
    {{ ", r.p_value" if tested }}{{ ", x.labels AS antecedent_labels, y.labels AS consequent_labels" if labelled }}
    {{- ", v.value" if values }}{{ ", k.customers, k.without_customer" if customers }}
FROM {{ rules }} AS r
JOIN (SELECT id, codes{{ ", labels" if labelled }} FROM {{ sides }}) AS x ON x.id = r.antecedent_id
JOIN (SELECT id, codes{{ ", labels" if labelled }} FROM {{ sides }}) AS y ON y.id = r.consequent_id
{% if values %}
JOIN {{ values }} AS v ON v.id = r.id AND v.consequent_id = r.consequent_id
{% endif %}
{% if customers %}
JOIN {{ customers }} AS k ON k.id = r.id
{% endif %}
