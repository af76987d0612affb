{# How many customers a sequence's next item would have by chance. #}

{% block sizes %}
-- Reads the rows. Gives how many events of each group have each number of items.
SELECT group_id, size, CAST(count(*) AS DOUBLE) AS events
FROM (SELECT min(group_id) AS group_id, count(DISTINCT item) AS size FROM {{ rows }} AS r GROUP BY basket, time) AS events
GROUP BY group_id, size
{% endblock %}

{% block largest %}
-- Reads the events' sizes. Gives the largest.
SELECT max(size) AS largest FROM {{ sizes }}
{% endblock %}

{% block guesses %}
-- Reads the rows. Gives each item the events that hold it, and its share of all lines, which is just under its hazard.
SELECT k.code, k.group_id, k.events, k.events / t.lines AS hazard
FROM (
    SELECT code, group_id, CAST(count(*) AS DOUBLE) AS events
    FROM (SELECT DISTINCT r.basket, r.time, c.code, c.group_id FROM {{ rows }} AS r JOIN {{ codes }} AS c ON c.item = r.item AND c.group_id = r.group_id) AS lines
    GROUP BY code, group_id
) AS k
JOIN (SELECT group_id, sum(size * events) AS lines FROM {{ sizes }} GROUP BY group_id) AS t ON t.group_id = k.group_id
{% endblock %}

{% block hazards %}
-- Reads hazards. Gives them one step of Newton's nearer to those at which each item is expected in as many events as hold it.
-- They are rounded, so that the order of a sum does not show.
{% set missed = "exp(-least(k.hazard * s.size, 500))" %}
SELECT code, group_id, events, round(hazard * 1e12) / 1e12 AS hazard
FROM (
    SELECT k.code, k.group_id, k.events,
        min(k.hazard) + (k.events - sum(s.events * (1 - {{ missed }}))) / greatest(sum(s.events * s.size * {{ missed }}), 1e-9) AS hazard
    FROM {{ hazards }} AS k
    JOIN {{ sizes }} AS s ON s.group_id = k.group_id
    GROUP BY k.code, k.group_id, k.events
) AS stepped
{% endblock %}

{% block by_node %}
-- Reads rows about each level's stems. Gives those about a later event, with the id of the stem's sequence as a node.
{% for table in tables %}
{{ "UNION ALL " if not loop.first }}SELECT {{ columns }}, divide(stem, 2) * {{ levels }} + {{ loop.index0 }} AS node FROM {{ table }} AS t WHERE stem % 2 = 0
{% endfor %}
{% endblock %}

{% block weights %}
-- Reads the events. Gives each lane their sizes, as a mask for each binary digit.
{% import "mining/_words.sql" as words %}
SELECT divide(event, {{ WORD }}) AS lane, min(customer) AS customer
    {% for plane in planes %}
    , bit_or(CASE WHEN divide(size, {{ 2 ** plane }}) % 2 = 1 THEN {{ words.bit_of("event") }} ELSE 0 END) AS w{{ plane }}
    {% endfor %}
FROM {{ events }}
GROUP BY 1
{% endblock %}

{% block exposures %}
-- Reads the antecedents' openings. Gives how many of each one's customers buy each number of items there.
{% set items %}{% for plane in planes %}{{ " + " if plane }}{{ 2 ** plane }} * CAST(bit_count(o.bits & w.w{{ plane }}) AS BIGINT){% endfor %}{% endset %}
SELECT node, items, CAST(count(*) AS DOUBLE) AS customers
FROM (
    SELECT o.node, {{ "sum" if h.long }}({{ items }}) AS items
    FROM {{ "(SELECT node, lane, bit_or(bits) AS bits FROM %s AS o GROUP BY node, lane)" % openings if h.limits.max_span else openings }} AS o
    JOIN {{ weights }} AS w ON w.lane = o.lane
    WHERE o.node IN (SELECT antecedent_id FROM {{ rules }})
    {{ "GROUP BY o.node, w.customer" if h.long }}
) AS bought
GROUP BY node, items
{% endblock %}

{% block expected %}
-- Reads rules. Gives each the sum, over its antecedent's customers, of their chance of the consequent; and its variance.
{% import "mining/_chance.sql" as chance %}
SELECT r.*, s.expected, s.variance
FROM {{ rules }} AS r
JOIN (
    SELECT id, {{ chance.total("customers * (1 - missed)") }} AS expected, {{ chance.total("customers * (1 - missed) * missed") }} AS variance
    FROM (
        SELECT r.id, r.scale, x.customers, exp(-least(k.hazard * x.items, 500)) AS missed
        FROM (SELECT *, {{ chance.scale("a") }} AS scale FROM {{ rules }}) AS r
        JOIN {{ hazards }} AS k ON k.code = r.last
        JOIN {{ exposures }} AS x ON x.node = r.antecedent_id
    ) AS terms
    GROUP BY id
) AS s ON s.id = r.id
{% endblock %}

{% block none %}
-- Reads no rules. Gives them the columns of those that have been tested.
SELECT r.*, CAST(1 AS DOUBLE) AS expected, CAST(1 AS DOUBLE) AS variance FROM {{ rules }} AS r
{% endblock %}
