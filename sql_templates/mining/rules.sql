{# Agrawal and Srikant's ap-genrules, a size of consequent at a time. #}

{% block sides %}
-- Reads the itemsets. Gives the items that may stand in a consequent, with their own itemset and their group's size.
SELECT c.code, s.id, s.n, c.group_id, c.baskets
FROM {{ itemsets }} AS s
JOIN {{ codes }} AS c ON c.code = list_extract(s.codes, 1)
{% if wanted %}
LEFT JOIN {{ wanted.items }} AS w ON w.item = c.item
{% endif %}
WHERE s.length = 1
    {% if wanted %}
    AND coalesce(w.antecedent, 0) = 0{{ " AND w.consequent = 1" if wanted.consequent }}
    {% endif %}
{% endblock %}

{% block first %}
-- Reads the subsets. Gives every rule with a one-item consequent: the item that the subset lacks.
SELECT s.id, s.length, i.group_id, i.baskets AS total, s.n, s.subset_id AS antecedent_id, s.subset_n AS a,
    i.id AS consequent_id, i.n AS c, s.dropped AS last
FROM {{ subsets }} AS s
JOIN {{ sides }} AS i ON i.code = s.dropped
{% if selected %}
WHERE s.id IN (SELECT id FROM {{ selected }})
{% endif %}
{% endblock %}

{% block grow %}
-- Reads rules that hold. Gives those with one more item moved to the consequent, each once: it must be its last.
SELECT r.id, r.length, r.group_id, r.total, r.n, smaller.subset_id AS antecedent_id, smaller.subset_n AS a,
    larger.id AS consequent_id, larger.n AS c, smaller.dropped AS last
FROM {{ rules }} AS r
JOIN {{ subsets }} AS smaller ON smaller.id = r.antecedent_id AND smaller.dropped > r.last
JOIN {{ subsets }} AS larger ON larger.subset_id = r.consequent_id AND larger.dropped = smaller.dropped
WHERE smaller.dropped IN (SELECT code FROM {{ sides }})
{% endblock %}

{% block confident %}
-- Reads candidate rules. Gives those that hold.
SELECT *
FROM {{ rules }} AS r
WHERE {{ measures.confidence }} >= {{ options.min_confidence | double }}
    {% if min_lift %}
    AND {{ measures.lift }} >= {{ min_lift | double }}
    {% endif %}
{% if room is not none %}
LIMIT {{ room + 1 }}
{% endif %}
{% endblock %}

{% block beaten %}
-- Reads rules. Gives, for each {{ length }}-itemset and consequent, the best confidence from any smaller antecedent.
SELECT s.id, b.consequent_id, max(b.best) AS best
FROM (
    SELECT id, consequent_id, {{ measures.confidence }} AS best FROM {{ rules }} AS r WHERE length = {{ length - 1 }}
    {% if shorter %}
    UNION ALL SELECT id, consequent_id, best FROM {{ shorter }}
    {% endif %}
) AS b
JOIN {{ subsets }} AS s ON s.subset_id = b.id AND s.length = {{ length }}
GROUP BY s.id, b.consequent_id
{% endblock %}

{% block kept %}
-- Reads rules that meet the confidence. Gives those that pass the other filters.
SELECT r.*
FROM {{ rules }} AS r
{% if beaten %}
LEFT JOIN {{ beaten }} AS b ON b.id = r.id AND b.consequent_id = r.consequent_id
{% endif %}
WHERE TRUE
    {% if options.min_lift %}
    AND {{ measures.lift }} >= {{ options.min_lift | double }}
    {% endif %}
    {% if selected %}
    AND r.id IN (SELECT id FROM {{ selected }})
    {% endif %}
    {% if antecedents %}
    AND r.antecedent_id IN (SELECT id FROM {{ antecedents }} AS a)
    {% endif %}
    {% if beaten %}
    AND {{ measures.confidence }} > coalesce(b.best, -1)
    {% endif %}
{% endblock %}

{% block shapes %}
-- Reads the selected itemsets. Gives how many have each length and number of possible consequent items.
SELECT length, open, count(*) AS itemsets FROM {{ selected }} GROUP BY length, open
{% endblock %}

{% block possible_pairs %}
-- Reads the items' row counts. Gives the number that may be frequent, and of the rules that two of them could make.
SELECT coalesce(sum(items), 0) AS items, coalesce(sum(items * (items - 1)), 0) AS pairs
FROM (
    SELECT count(*) AS items
    FROM {{ counts }} AS c
    JOIN {{ groups }} AS g ON g.group_id = c.group_id
    WHERE c.n >= g.min_count
    GROUP BY c.group_id
) AS sizes
{% endblock %}
