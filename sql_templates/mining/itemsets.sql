{# From nodes to the itemsets that they stand for, and their subsets. #}

{% block decode %}
-- Reads nodes. Gives them with items in place of codes.
SELECT m.id, min(c.group_id) AS group_id, min(m.length) AS length, min(m.n) AS n, min(m.perfect_count) AS perfect_count,
    array_agg(c.item) FILTER (WHERE m.core) AS codes, array_agg(c.item) FILTER (WHERE NOT m.core) AS perfect
FROM (
    SELECT id, length, n, perfect_count, TRUE AS core, unnest(codes) AS code FROM {{ nodes }}
    UNION ALL
    SELECT id, length, n, perfect_count, FALSE AS core, unnest(perfect) AS code FROM {{ nodes }} WHERE perfect_count > 0
) AS m
JOIN {{ codes }} AS c ON c.code = m.code
GROUP BY m.id
{% endblock %}

{% block picks %}
-- Gives, for each shape of node, every choice of its perfect extensions that fits, as their positions.
WITH positions AS (SELECT CAST(i + 1 AS INTEGER) AS i FROM range({{ widths[0] }}) AS t(i)),
picks1 AS (SELECT list_value(i) AS positions, i AS top FROM positions)
{% for most in widths[1:] %}
, picks{{ loop.index + 1 }} AS (
    SELECT list_append(p.positions, t.i) AS positions, t.i AS top
    FROM picks{{ loop.index }} AS p JOIN positions AS t ON t.i > p.top AND t.i <= {{ most }}
)
{% endfor %}
SELECT s.length, s.perfect_count, p.positions, p.chosen
FROM {{ shapes }} AS s
JOIN (
    {% for most in widths %}
    {{ "UNION ALL " if not loop.first }}SELECT positions, top, {{ loop.index }} AS chosen FROM picks{{ loop.index }}
    {% endfor %}
) AS p ON p.top <= s.perfect_count AND s.length + p.chosen <= {{ longest }}
{% endblock %}

{% block expand %}
-- Reads nodes, of codes or of items. Gives every itemset that they stand for, sorted.
SELECT {{ "group_id, " if decoded }}list_sort(codes, 'ASC') AS codes, length, n
FROM {{ nodes }}
WHERE length <= {{ longest }}
{% if picks %}
UNION ALL
SELECT {{ "s.group_id," if decoded }}
    list_sort(list_concat(s.codes, list_select(s.perfect, p.positions)), 'ASC') AS codes,
    s.length + p.chosen AS length, s.n
FROM {{ nodes }} AS s
JOIN {{ picks }} AS p ON p.length = s.length AND p.perfect_count = s.perfect_count
{% endif %}
{% endblock %}

{% block expand_sorted %}
-- Reads nodes. Gives every itemset that they stand for{{ ", as items" if codes }}.
-- Each node is sorted only once. A key has the item's rank in its high half, and in its low half a bit if the item is a
-- perfect extension. Each number `absent` then makes one itemset, by leaving out the extensions whose bits it has.
{% set ranks = "list_select(ranks, %s)" if codes else "list_transform(%s, lambda code: code::BIGINT << 32)" %}
{% set kept = "list_transform(%s, lambda key: key >> 32)"
    % ("keys" if expanded else "list_filter(keys, lambda key: key & absent = 0)") %}
SELECT {{ "group_id, list_select(items, %s)" % kept if codes else "CAST(%s AS INTEGER[])" % kept }} AS codes,
    length{{ " + perfect_count - bit_count(absent)" if not expanded }} AS length, n
FROM (
    SELECT *{{ ", unnest(range(1 << perfect_count)) AS absent" if not expanded }}
    FROM (
        SELECT length, n, perfect_count, {{ "items, group_ids[codes[1]] AS group_id," if codes }}
            list_sort({{ ranks % "codes" }}
            {% if not expanded %}
            || list_transform({{ ranks % "coalesce(perfect, [])" }}, lambda rank, i: rank + (1 << (i - 1)))
            {% endif %}
            , 'ASC') AS keys
        FROM {{ nodes }} AS s
        {% if codes %}
        CROSS JOIN (
            SELECT list(item ORDER BY rank ASC) AS items, list(rank << 32 ORDER BY code ASC) AS ranks,
                list(group_id ORDER BY code ASC) AS group_ids
            FROM (SELECT *, row_number() OVER (ORDER BY item ASC) AS rank FROM {{ codes }})
        ) AS dictionary
        {% endif %}
    )
)
{% endblock %}

{% block numbered %}
-- Reads itemsets. Gives each an id, in the form of a node that has nothing set aside.
{% from "mining/_nodes.sql" import no_perfect_extensions %}
SELECT row_number() OVER () AS id, codes, length, n, {{ no_perfect_extensions("codes") }}
FROM {{ itemsets }} AS s
{% endblock %}

{% block distinct %}
-- Reads itemsets that were found, perhaps many times over. Gives each once, as a node that is yet to be counted.
{% from "mining/_nodes.sql" import no_perfect_extensions %}
SELECT row_number() OVER () AS id, codes, length, 0 AS n, {{ no_perfect_extensions("codes") }}
FROM (
    SELECT DISTINCT codes, length
    FROM (
        SELECT codes, length FROM {{ found }} AS f
        {% if earlier %}
        UNION ALL SELECT codes, length FROM {{ earlier }}
        {% endif %}
    ) AS u
) AS d
{% endblock %}

{% block subsets %}
-- Reads the itemsets. Gives those of {{ shortest }} to {{ longest }} items, each with its subsets that lack one.
WITH positions AS (SELECT CAST(i + 1 AS INTEGER) AS i FROM range({{ longest }}) AS t(i)),
drops AS (
    SELECT k.i AS length, d.i AS dropped, list_sort(array_agg(p.i), 'ASC') AS kept
    FROM positions AS k
    JOIN positions AS d ON d.i <= k.i
    JOIN positions AS p ON p.i <= k.i AND p.i <> d.i
    WHERE k.i >= {{ shortest }}
    GROUP BY k.i, d.i
)
SELECT s.id, s.length, s.n, s.dropped, t.id AS subset_id, t.n AS subset_n
FROM (
    SELECT s.id, s.length, s.n, list_extract(s.codes, d.dropped) AS dropped, list_select(s.codes, d.kept) AS subset
    FROM {{ itemsets }} AS s
    JOIN drops AS d ON d.length = s.length
) AS s
JOIN (SELECT id, codes, n FROM {{ within }} WHERE length BETWEEN {{ shortest - 1 }} AND {{ longest - 1 }}) AS t
    ON t.codes = s.subset
{% endblock %}

{% block shapes %}
-- Reads nodes. Gives how many there are of each length and number of perfect extensions.
SELECT length, perfect_count, count(*) AS itemsets
FROM {{ nodes }} AS s
GROUP BY length, perfect_count
{% endblock %}

{% block keyed %}
-- Reads the itemsets. Gives each a key: the XOR of its items' hashes, so that one item can be taken out again.
SELECT id, codes, length, n, list_bit_xor(list_transform(codes, lambda code: hash(code))) AS key FROM {{ itemsets }}
{% endblock %}

{% block subsets_by_key %}
-- Gives the same as `subsets`, if every subset is among the itemsets. Two itemsets that share a key would give extra
-- rows, which the caller checks for.
SELECT s.id, s.length, s.n, s.dropped, t.id AS subset_id, t.n AS subset_n
FROM (
    SELECT id, length, n, key, unnest(codes) AS dropped
    FROM {{ keyed }}
    WHERE length BETWEEN {{ shortest }} AND {{ longest }}
) AS s
JOIN (SELECT id, key, n FROM {{ keyed }} WHERE length BETWEEN {{ shortest - 1 }} AND {{ longest - 1 }}) AS t
    ON t.key = xor(s.key, hash(s.dropped))
{% endblock %}
