{# Conditional databases, as rows of a node, a mask of items, and the number of baskets that have that mask.
   In a level, `bit` is the last item's bit, and `later` has the siblings that may still be added.
   In a search for closed sets, `common` has the items that all of a row's baskets hold, which for an itemset is its
   closure. `own` is 1 where the closure belongs to this branch of the search, so that each is found once. #}

{% block conditional %}
-- Reads a level, and its parents' conditional databases. Gives each itemset its own: the rows that hold its last item,
-- with only its later siblings left. Equal masks merge, so the data shrinks as the search deepens.
{% from "mining/_masks.sql" import each, meet, size %}
SELECT node, {{ each("mask#", width) }}, CAST(sum(weight) AS BIGINT) AS weight
    {{- ", " ~ each("bit_and(common#) AS common#", width) if only }}
FROM (
    SELECT s.id AS node, {{ each("d.mask# & s.later# AS mask#", width) }}, d.weight
        {{- ", " ~ each("d.%s# AS common#" % ("common" if k > 1 else "mask"), width) if only }}
    FROM {{ conditional }} AS d
    JOIN (SELECT * FROM {{ level }} WHERE {{ size("later", width) }} > 0) AS s ON s.parent = d.node
    WHERE {{ meet("d.mask", "s.bit", width) }} AND {{ meet("d.mask", "s.later", width) }}
) AS projected
GROUP BY node, {{ each("mask#", width) }}
{% endblock %}

{% block candidates %}
-- Pass {{ k }}, apriori-gen's join step. Gives each itemset with each of its later siblings.
{% from "mining/_masks.sql" import each, meet, size %}
{% set share = " AND hash(a.id) %% %d = 0" % one_in if one_in > 1 else "" %}
SELECT a.id AS parent, b.last, {{ each("b.bit#", width) }}
FROM {{ level }} AS a
JOIN {{ level }} AS b ON b.parent = a.parent
WHERE {{ meet("a.later", "b.bit", width) }}{{ share }}
    {% if ancestors %}
    AND NOT EXISTS (SELECT 1 FROM {{ ancestors }} AS k WHERE k.low = a.last AND k.high = b.last)
    {% endif %}
{% if only == "maximal" %}
-- Bayardo's look-ahead also tries all of the later siblings at once. That candidate has the item 0.
UNION ALL
SELECT a.id AS parent, 0 AS last, {{ each("a.later# AS bit#", width) }}
FROM {{ level }} AS a
WHERE {{ size("later", width) }} > 1{{ share }}
{% endif %}
{{ fence() }}
{% endblock %}

{% block count %}
-- Pass {{ k }}. Reads the candidates and their parents' conditional databases. Gives the frequent ones.
{% from "mining/_masks.sql" import each %}
{% set live = "lost > 0" if set_aside else "TRUE" %}
WITH counted AS (
    SELECT c.parent, c.last, CAST(sum(d.weight) AS BIGINT) AS n
        {{- ", " ~ each("bit_and(d.%s#) AS common#" % ("common" if k > 1 else "mask"), width) if only }}
    FROM {{ conditional }} AS d
    JOIN {{ candidates or "(SELECT *, group_id AS parent, code AS last FROM %s)" % bits }} AS c ON c.parent = d.node
    WHERE {{ each("(d.mask# & c.bit#) = c.bit#", width, " AND ") }}
    GROUP BY c.parent, c.last
    HAVING sum(d.weight) >= {{ min_count }}
),
frequent AS (
    SELECT s.*, p.n - s.n AS lost, p.min_count, p.group_id,
        {{ each(("coalesce(b.bit#, p.later#)" if k > 1 else "b.bit#") ~ " AS bit#", width) }}
        {{- ", " ~ each(("p.common#" if k > 1 else "0") ~ " AS given#", width) if only }}
    FROM counted AS s
    JOIN {{ level or "(SELECT *, group_id AS id, baskets AS n FROM %s)" % groups }} AS p ON p.id = s.parent
    LEFT JOIN {{ bits }} AS b ON b.code = s.last
    WHERE s.n >= p.min_count
),
-- The siblings' bits are distinct, so their sum is their union. Closed sets take the rarest sibling first.
ordered AS (
    SELECT s.*{% for i in range(width) %},
    CAST(sum(CAST(CASE WHEN {{ live }} THEN bit{{ i }} ELSE 0 END AS BIGINT)) OVER (
        PARTITION BY parent ORDER BY {{ "n DESC, " if only }}last DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW
    ) AS BIGINT) AS onward{{ i }}{% endfor +%}
    FROM frequent AS s
    {% if only == "maximal" %}
    -- Where the look-ahead is frequent, nothing else under that parent can be maximal.
    WHERE last = 0 OR parent NOT IN (SELECT parent FROM frequent WHERE last = 0)
    {% endif %}
)
SELECT row_number() OVER () AS id, parent, last, n, lost, min_count, group_id, {{ each("bit#", width) }},
    {% if only %}
    {{ each("common#, CASE WHEN own = 1 THEN onward# - (onward# & common#) ELSE 0 END AS later#", width) }}, own
FROM (
    -- As in LCM, a closure that gains an earlier item is another branch's.
    SELECT o.*, CASE WHEN {{ each("(common# & (given# + onward#)) = common#", width, " AND ") }}
        THEN 1 ELSE 0 END AS own
    FROM ordered AS o
) AS judged
    {% else %}
    {{ each("CASE WHEN %s THEN onward# - bit# ELSE 0 END AS later#" % live, width) }}
FROM ordered
    {% endif %}
{% endblock %}

{% block families %}
-- Reads a level of closures. Gives one row: the closed sets, their candidates, and the most that one has.
{% from "mining/_masks.sql" import size %}
SELECT coalesce(sum(own), 0) AS live, coalesce(sum({{ size("later", width) }}), 0) AS candidates,
    coalesce(max({{ size("later", width) }}), 0) AS widest
FROM {{ level }}
{% endblock %}

{% block closures %}
-- Reads every level. Gives the closed sets{{ " that no later sibling extends" if only == "maximal" }}, as masks.
{% from "mining/_masks.sql" import each %}
{% for level in levels %}
{{ "UNION ALL " if not loop.first }}SELECT id * {{ loop.length }} + {{ loop.index0 }} AS id, group_id, n,
    {{ each("common#", width) }}
FROM {{ level }}
WHERE own = 1{{ " AND id NOT IN (SELECT parent FROM %s)" % loop.nextitem if only == "maximal" and not loop.last }}
{% endfor %}
{% endblock %}

{% block nodes %}
-- Reads itemsets as masks. Gives them as nodes.
{% from "mining/_nodes.sql" import no_perfect_extensions %}
{% from "mining/_masks.sql" import meet %}
SELECT id, codes, length, n, {{ no_perfect_extensions("codes") }}
FROM (
    SELECT s.id, list_sort(array_agg(b.code), 'ASC') AS codes, count(*) AS length, min(s.n) AS n
    FROM {{ closures }} AS s
    JOIN {{ bits }} AS b ON b.group_id = s.group_id
    WHERE {{ meet("s.common", "b.bit", width) }}
    GROUP BY s.id
) AS listed
{% endblock %}
