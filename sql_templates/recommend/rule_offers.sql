-- Reads rules. Gives each item of each consequent as an offer, with its place: the surest and best attested first.
{% from "saved/_items.sql" import spelling %}
SELECT row_number() OVER (ORDER BY confidence DESC, count DESC, item ASC, array_length(because) ASC, because ASC) AS place,
    id, because, confidence, {{ spelling("item", fold) }} AS spelling,
    {% if labelled %}
    antecedent_labels AS because_labels, CASE WHEN array_length(consequent) = 1 THEN list_extract(consequent_labels, 1) END AS label,
    {% else %}
    CASE WHEN id IS NULL THEN because END AS because_labels, CAST(NULL AS VARCHAR) AS label,
    {% endif %}
    item
FROM (SELECT r.*, antecedent AS because, unnest(consequent) AS item FROM {{ rules }} AS r) AS offers
