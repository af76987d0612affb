-- Reads saved rules. Gives the first item of each side, with its label.
{% for side in ("antecedent", "consequent") %}
{{ "UNION ALL " if loop.last }}SELECT list_extract({{ side }}, 1) AS item, list_extract({{ side }}_labels, 1) AS label FROM {{ rules }}
{% endfor %}
