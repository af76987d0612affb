{# Finding the rows of a file whose `key` is no basket's id, but names a total or is a remark. #}

{% block suspects %}
-- Reads the rows. Gives the ids that read like a total, or that are several words with no item.
SELECT DISTINCT {{ key }} AS id
FROM {{ rows }}
WHERE {{ key }} IN ({{ totals | texts }})
    OR contains({{ key }}, ' ')
        AND ({{ item ~ " IS NULL OR " if item }}regexp_matches({{ key }}, {{ subtotal | text }}))
{% endblock %}

{% block confirmed %}
-- Reads the suspects. Gives those that are no basket, each with its rows.
WITH ids AS (SELECT {{ key }} AS id, count(*) AS n, count({{ item or 1 }}) AS items FROM {{ rows }} GROUP BY ALL)
SELECT id, n
FROM (
    SELECT *, regexp_replace(id, {{ subtotal | text }}, '') AS bare_id, id IN ({{ totals | texts }}) AS total
    FROM ids SEMI JOIN {{ suspects }} USING (id)
) AS s
WHERE n = 1 AND (total OR (bare_id <> id AND bare_id IN (SELECT id FROM ids)))
    OR items = 0 AND (total OR bare_id <> id OR NOT EXISTS (
        SELECT 1 FROM ids WHERE items > 0 AND contains(id, ' ') AND id NOT IN (SELECT id FROM {{ suspects }})
    ))
{% endblock %}

{% block without %}
-- Reads the rows. Gives the others.
SELECT * FROM {{ rows }} WHERE ({{ key }} IN (SELECT id FROM {{ summaries }})) IS NOT TRUE
{% endblock %}
