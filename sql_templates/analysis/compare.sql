{# Links that differ between two sides. A pair is a rule from its rarer item to its commoner. On each side it has n
   baskets; its items have a and c, of `total`. #}

{% block pairs %}
-- Reads the two rules of each pair. Gives the one with the higher confidence, and its items' codes.
SELECT id, group_id, antecedent_id, consequent_id, a, c, last AS consequent, both_codes - last AS antecedent
FROM (
    SELECT r.*, row_number() OVER (PARTITION BY id ORDER BY a ASC, last DESC) AS place,
        sum(last) OVER (PARTITION BY id) AS both_codes
    FROM {{ rules }} AS r
) AS placed
WHERE place = 1
{% endblock %}

{% block side %}
-- Reads counts by stratum. Gives those of one side.
{% from "baskets/_cells.sql" import part_of_stratum %}
SELECT * FROM {{ counts }} WHERE {{ part_of_stratum("stratum", 2) }} = {{ side }}
{% endblock %}

{% block counts %}
-- Reads counts by stratum. Gives each itemset's baskets on each side, and all the baskets there.
{% from "baskets/_cells.sql" import part_of_stratum %}
SELECT id, sum(lacking * (1 - side)) AS n_a, sum(lacking * side) AS n_b,
    {{ totals[0] | double }} AS total_a, {{ totals[1] | double }} AS total_b
FROM (SELECT id, lacking, {{ part_of_stratum("stratum", 2) }} AS side FROM {{ counts }}) AS sided
GROUP BY id
{% endblock %}

{% block figures %}
-- Reads pairs, and their counts. Gives each its figures on both sides, unless an item is all but absent from one.
{% from "analysis/_absence.sql" import on_both_sides %}
SELECT p.id, p.group_id, p.antecedent_id, p.consequent_id, p.antecedent, p.consequent, n.n_a, n.n_b,
    a.n_a AS a_a, a.n_b AS a_b, c.n_a AS c_a, c.n_b AS c_b, n.total_a, n.total_b,
    coalesce(ea.expected, 0) AS expected_a, coalesce(eb.expected, 0) AS expected_b
FROM {{ pairs }} AS p
JOIN {{ counts }} AS n ON n.id = p.id
JOIN {{ counts }} AS a ON a.id = p.antecedent_id
JOIN {{ counts }} AS c ON c.id = p.consequent_id
LEFT JOIN {{ expected[0] }} AS ea ON ea.id = p.id
LEFT JOIN {{ expected[1] }} AS eb ON eb.id = p.id
WHERE {{ on_both_sides("a", absent) }} AND {{ on_both_sides("c", absent) }}
{% endblock %}

{% block differing %}
-- Reads the pairs' figures. Gives those that differ in some way, with a `p_value` for the hypothesis that the link is
-- unchanged. A link's strength is its extra baskets (count less expected), as a ratio to some base. There are four
-- bases: the baskets expected to hold neither item, only the antecedent, only the consequent, or both. However an item
-- comes to sell more, the ratio to one of them stays the same. So a change must be significant against each.
{% import "mining/_chance.sql" as chance %}
WITH bases AS (
    SELECT f.id, f.n_a, f.n_b, f.expected_a, f.expected_b, k.base,
        f.n_a + f.n_b - f.expected_a - f.expected_b AS extra
        {% for side in "ab" %}
        , greatest(CASE k.base
            WHEN 1 THEN total_{{ side }} - a_{{ side }} - c_{{ side }} + expected_{{ side }}
            WHEN 2 THEN a_{{ side }} - expected_{{ side }}
            WHEN 3 THEN c_{{ side }} - expected_{{ side }}
            ELSE expected_{{ side }}
        END, 0) AS base_{{ side }}
        , CASE k.base
            WHEN 1 THEN total_{{ side }} WHEN 2 THEN a_{{ side }} WHEN 3 THEN c_{{ side }}
            ELSE least(a_{{ side }}, c_{{ side }})
        END AS trials_{{ side }}
        {% endfor %}
    FROM {{ figures }} AS f
    CROSS JOIN (SELECT 1 AS base UNION ALL SELECT 2 UNION ALL SELECT 3 UNION ALL SELECT 4) AS k
),
-- With the link unchanged, side b would have `share` of the extra baskets, as it has of the base.
shares AS (
    SELECT b.*, CASE WHEN base_a + base_b > 1e-9 THEN base_b / (base_a + base_b) ELSE 0.5 END AS share FROM bases AS b
),
means AS (
    SELECT s.*, expected_a + (1 - share) * greatest(extra, 0) AS mean_a,
        expected_b + share * greatest(extra, 0) AS mean_b
    FROM shares AS s
),
-- The gap is (1 - share) times side b's extra baskets, less share times side a's. Each side's count is binomial.
gaps AS (
    SELECT m.id, m.base, n_b - expected_b - share * extra AS gap, greatest(share, 1 - share) AS step,
        power(1 - share, 2) * {{ chance.binomial_variance("mean_b", "trials_b") }}
            + power(share, 2) * {{ chance.binomial_variance("mean_a", "trials_a") }} AS variance,
        {% if customers %}
        -- Rao and Scott's design effect: the gap's variance by customer, over what it would be by basket.
        greatest(1, (power(1 - share, 2) * k.bb + power(share, 2) * k.aa - 2 * share * (1 - share) * k.ab)
            / greatest(power(1 - share, 2) * n_b + power(share, 2) * n_a, 1e-9)) AS effect
        {% else %}
        1 AS effect
        {% endif %}
    FROM means AS m
    {% if customers %}
    JOIN {{ customers }} AS k ON k.id = m.id
    WHERE 2 * k.largest <= n_a + n_b
    {% endif %}
),
tested AS (
    SELECT id, base, gap, CAST({{ chance.bennett("scaled_gap", "scaled_variance") }} AS DOUBLE) AS p
    FROM (
        SELECT g.*, abs(gap) / (step * effect) AS scaled_gap, variance / (step * step * effect) AS scaled_variance
        FROM gaps AS g
    ) AS scaled
)
SELECT id, CAST(min(abs(gap)) AS DECIMAL(28, 6)) AS size,
    CASE WHEN min(gap) * max(gap) > 0 THEN least(1, 2 * max(p)) ELSE 1 END AS p_value,
    CASE WHEN min(gap) > 0 THEN 'stronger' ELSE 'weaker' END AS change
FROM tested
GROUP BY id
-- A pair differs in some way if it does against one of the first three bases, in either direction: six tests.
HAVING 6 * min(CASE WHEN base < 4 THEN p END) <= {{ cutoff | double }}
{% endblock %}

{% block among %}
-- Reads pairs. Gives those that differ.
SELECT * FROM {{ pairs }} WHERE id IN (SELECT id FROM {{ differing }})
{% endblock %}

{% block missed %}
-- Reads pairs, and their items' gaps in stock. Gives the baskets of each item that fell in a gap of the other.
WITH roles AS (
    SELECT id, antecedent AS code, consequent AS other, 1 AS is_antecedent FROM {{ figures }}
    UNION ALL SELECT id, consequent AS code, antecedent AS other, 0 AS is_antecedent FROM {{ figures }}
),
sales AS (SELECT l.code, p.side, p.place FROM {{ lines }} AS l JOIN {{ stock.places }} AS p ON p.basket = l.basket)
SELECT r.id, sum(r.is_antecedent * (1 - g.side)) AS a_a, sum(r.is_antecedent * g.side) AS a_b,
    sum((1 - r.is_antecedent) * (1 - g.side)) AS c_a, sum((1 - r.is_antecedent) * g.side) AS c_b
FROM roles AS r
JOIN {{ stock.gaps }} AS g ON g.code = r.other
JOIN sales AS s ON s.code = r.code AND s.side = g.side
WHERE s.place >= g.low AND s.place < g.high
GROUP BY r.id
{% endblock %}

{% block on_sale %}
-- Reads the pairs' figures. Gives them for the time when both items were on sale, if each side has enough of that.
-- Where both have gaps, the side's baskets are lessened only by those of the item that has more.
WITH lost AS (
    SELECT code, sum((high - low) * (1 - side)) AS baskets_a, sum((high - low) * side) AS baskets_b
    FROM {{ stock.gaps }}
    GROUP BY code
)
SELECT f.id, f.n_a, f.n_b, f.expected_a, f.expected_b
    {% for side in "ab" %}
    , f.a_{{ side }} - coalesce(m.a_{{ side }}, 0) AS a_{{ side }},
    f.c_{{ side }} - coalesce(m.c_{{ side }}, 0) AS c_{{ side }},
    f.total_{{ side }} - greatest(coalesce(x.baskets_{{ side }}, 0), coalesce(y.baskets_{{ side }}, 0))
        AS total_{{ side }}
    {% endfor %}
FROM {{ figures }} AS f
LEFT JOIN {{ missed }} AS m ON m.id = f.id
LEFT JOIN lost AS x ON x.code = f.antecedent
LEFT JOIN lost AS y ON y.code = f.consequent
WHERE TRUE
    {% for count in ("a_a", "a_b", "c_a", "c_b") %}
    AND {{ absent }} * (f.{{ count }} - coalesce(m.{{ count }}, 0)) > f.{{ count }}
    {% endfor %}
{% endblock %}

{% block customers %}
-- Reads the baskets that hold each itemset. Gives the sums, over customers, of the products of their counts on the
-- sides, and the most that one customer has. A basket with no customer is a customer of its own.
SELECT id, CAST(sum(a * a) AS DOUBLE) AS aa, CAST(sum(b * b) AS DOUBLE) AS bb, CAST(sum(a * b) AS DOUBLE) AS ab,
    max(a + b) AS largest
FROM (
    SELECT h.id, sum(1 - s.side) AS a, sum(s.side) AS b
    FROM {{ holders }} AS h
    JOIN {{ sides }} AS s ON s.basket = h.basket
    LEFT JOIN {{ owners }} AS o ON o.basket = h.basket
    GROUP BY h.id, o.customer, CASE WHEN o.customer IS NULL THEN h.basket END
) AS counts
GROUP BY id
{% endblock %}

{% block changed %}
-- Reads the pairs that differ. Gives those whose link changed.
SELECT * FROM {{ differing }} WHERE p_value <= {{ cutoff | double }}
{% endblock %}

{% block absent %}
-- Reads itemsets, and their counts. Gives the single items that one side all but lacks, with the baskets that they have
-- there, and those that they would have at their share of both sides together.
{% from "analysis/_absence.sql" import on_both_sides %}
SELECT k.id, s.group_id, k.n_a, k.n_b,
    CASE WHEN k.n_a * k.total_b < k.n_b * k.total_a THEN 'new' ELSE 'gone' END AS change,
    CASE WHEN k.n_a * k.total_b < k.n_b * k.total_a THEN k.n_a ELSE k.n_b END AS few,
    CASE WHEN k.n_a * k.total_b < k.n_b * k.total_a THEN k.total_a ELSE k.total_b END
        * (k.n_a + k.n_b) / (k.total_a + k.total_b) AS mean
FROM {{ itemsets }} AS s
JOIN {{ counts }} AS k ON k.id = s.id
WHERE s.length = 1 AND NOT ({{ on_both_sides("k", absent) }})
{% endblock %}

{% block new_and_gone %}
-- Reads the items that one side all but lacks. Gives those for which that is significant.
{% import "mining/_chance.sql" as chance %}
SELECT *
FROM (
    SELECT i.*, CAST({{ chance.chernoff_below("few", "mean", "effect") }} AS DOUBLE) AS p_value
    FROM (
        SELECT i.*, {{ "(k.aa + k.bb + 2 * k.ab) / (n_a + n_b)" if customers else 1 }} AS effect
        FROM {{ items }} AS i
        {% if customers %}
        JOIN {{ customers }} AS k ON k.id = i.id
        WHERE 2 * k.largest <= n_a + n_b
        {% endif %}
    ) AS i
) AS tested
WHERE p_value <= {{ cutoff | double }}
{% endblock %}

{% block listed %}
-- Reads the links that changed, and the items that are new or gone. Gives the figures of both.
SELECT f.group_id, f.antecedent_id, f.consequent_id, 0 AS of_item, k.change, CAST(k.size AS DOUBLE) AS size, k.p_value
    {% for side in "ab" %}
    , CAST(n_{{ side }} AS BIGINT) AS count_{{ side }}, n_{{ side }} / nullif(a_{{ side }}, 0) AS confidence_{{ side }},
    n_{{ side }} / nullif(expected_{{ side }}, 0) AS adjusted_lift_{{ side }}
    {% endfor %}
FROM {{ links }} AS k
JOIN {{ figures }} AS f ON f.id = k.id
UNION ALL
SELECT group_id, id AS antecedent_id, id AS consequent_id, 1 AS of_item, change, n_a + n_b AS size, p_value
    {% for side in "ab" %}
    , CAST(n_{{ side }} AS BIGINT) AS count_{{ side }}, CAST(NULL AS DOUBLE) AS confidence_{{ side }},
    CAST(NULL AS DOUBLE) AS adjusted_lift_{{ side }}
    {% endfor %}
FROM {{ items }}
{% endblock %}

{% block rows %}
-- Reads what is listed. Gives it with its items. An item that is new or gone has an empty consequent.
SELECT f.*, x.codes AS antecedent, list_slice(y.codes, 1, 1 - f.of_item) AS consequent
    {% if labelled %}
    , x.labels AS antecedent_labels
    , CASE WHEN f.of_item = 0 THEN y.labels ELSE list_slice(list_value(CAST('' AS VARCHAR)), 1, 0) END
        AS consequent_labels
    {% endif %}
FROM {{ changed }} AS f
JOIN (SELECT id, codes{{ ", labels" if labelled }} FROM {{ sides }}) AS x ON x.id = f.antecedent_id
JOIN (SELECT id, codes{{ ", labels" if labelled }} FROM {{ sides }}) AS y ON y.id = f.consequent_id
{% endblock %}
