{# Links that differ between two sides. #}

{% block pairs %}
-- Reads the two rules of each pair. Gives the one that holds more often.
SELECT id, group_id, antecedent_id, consequent_id, a, c
FROM (SELECT r.*, row_number() OVER (PARTITION BY id ORDER BY a ASC, last DESC) AS turn FROM {{ rules }} AS r) AS turns
WHERE turn = 1
{% endblock %}

{% block side %}
-- Reads counts by stratum. Gives those of one side.
SELECT * FROM {{ counts }} WHERE divide(stratum, 128) % 2 = {{ side }}
{% endblock %}

{% block figures %}
-- Reads pairs, and each side's counts. Gives each pair its figures on both, and says if an item is all but absent from one.
{% macro absent_from(one, other) -%}
{% for item in "ac" %}{{ " OR " if not loop.first }}{{ absent }} * {{ item }}_{{ one }} * total_{{ other }} <= {{ item }}_{{ other }} * total_{{ one }}{% endfor %}
{%- endmacro %}
WITH {% for side in "ab" %}{{ ", " if loop.last }}totals_{{ side }} AS (SELECT id, sum(lacking) AS n FROM {{ halves[loop.index0] }} GROUP BY id){% endfor +%}
SELECT f.*, CASE WHEN {{ absent_from("a", "b") }} THEN 'new' WHEN {{ absent_from("b", "a") }} THEN 'gone' END AS absence
FROM (
    SELECT p.id, p.group_id, p.antecedent_id, p.consequent_id
        {% for side in "ab" %}
        {% for name in "nac" %}, coalesce({{ name }}{{ side }}.n, 0) AS {{ name }}_{{ side }}{% endfor +%}
        , coalesce(e{{ side }}.expected, 0) AS expected_{{ side }}, (SELECT max(n) FROM totals_{{ side }} WHERE id = -1) AS total_{{ side }}
        {% endfor %}
    FROM {{ pairs }} AS p
    {% for side in "ab" %}
    {% for name, id in (("n", "id"), ("a", "antecedent_id"), ("c", "consequent_id")) %}
    LEFT JOIN totals_{{ side }} AS {{ name }}{{ side }} ON {{ name }}{{ side }}.id = p.{{ id }}
    {% endfor %}
    LEFT JOIN {{ expected[loop.index0] }} AS e{{ side }} ON e{{ side }}.id = p.id
    {% endfor %}
) AS f
{% endblock %}

{% block differing %}
-- Reads the pairs' figures. Gives those that differ in some way, with the `p_value` of the link's being as it was.
-- A link is its extra baskets, against some yardstick. When an item just sells more, one of four yardsticks stays as it
-- was: the baskets expected to hold neither item, just one, just the other, or both. So a change must be significant against each.
{% import "mining/_chance.sql" as chance %}
{% macro variance(side, share) -%}
{% set mean = "(expected_%s + %s * greatest(extra, 0))" % (side, share) %}
{{ mean }} * greatest(1 - {{ mean }} / greatest(among_{{ side }}, 1), 0.05)
{%- endmacro %}
WITH yardsticks AS (
    {% for yardstick, among in (
        ("(total_{0} - a_{0} - c_{0} + expected_{0})", "total_{0}"),
        ("(a_{0} - expected_{0})", "a_{0}"), ("(c_{0} - expected_{0})", "c_{0}"), ("expected_{0}", "least(a_{0}, c_{0})")
    ) %}
    {% set a, b = yardstick.format("a"), yardstick.format("b") %}
    {{ "UNION ALL " if not loop.first }}SELECT id, absence, n_a, n_b, expected_a, expected_b, {{ 0 if loop.last else 1 }} AS screens,
        {{ among.format("a") }} AS among_a, {{ among.format("b") }} AS among_b,
        CASE WHEN {{ a }} + {{ b }} > 1e-9 THEN {{ b }} / ({{ a }} + {{ b }}) ELSE 0.5 END AS share
    FROM {{ figures }}
    WHERE absence IS NULL
        {% for absence, side in (("new", "b"), ("gone", "a")) if among == "total_{0}" %}
        OR (absence = '{{ absence }}' AND n_{{ side }} >= {{ least_lift | double }} * expected_{{ side }} AND n_{{ side }} > 0)
        {% endfor %}
    {% endfor %}
),
-- With the link unchanged, side b would have `share` of the extra baskets, and each side's count would be binomial.
gaps AS (
    SELECT y.id, y.absence, y.screens, n_b - expected_b - share * extra AS gap, greatest(share, 1 - share) AS step,
        power(1 - share, 2) * {{ variance("b", "share") }} + power(share, 2) * {{ variance("a", "(1 - share)") }} AS variance,
        {% if customers %}
        -- Rao and Scott's design effect: how many baskets, being one customer's, count as one.
        greatest(1, (power(1 - share, 2) * k.bb + power(share, 2) * k.aa - 2 * share * (1 - share) * k.ab)
            / greatest(power(1 - share, 2) * n_b + power(share, 2) * n_a, 1e-9)) AS effect
        {% else %}
        1 AS effect
        {% endif %}
    FROM (SELECT y.*, n_a + n_b - expected_a - expected_b AS extra FROM yardsticks AS y) AS y
    {% if customers %}
    JOIN {{ customers }} AS k ON k.id = y.id
    {% endif %}
)
SELECT id, CAST(min(abs(gap)) AS DECIMAL(28, 6)) AS size, CASE WHEN min(gap) * max(gap) > 0 THEN least(1, 2 * max(p)) ELSE 1 END AS p_value,
    coalesce(min(absence), CASE WHEN min(gap) > 0 THEN 'stronger' ELSE 'weaker' END) AS change
FROM (
    SELECT s.*, CAST({{ chance.bennett("scaled_gap", "scaled_variance") }} AS DOUBLE) AS p
    FROM (SELECT g.*, abs(gap) / (step * effect) AS scaled_gap, variance / (step * step * effect) AS scaled_variance FROM gaps AS g) AS s
) AS tested
GROUP BY id
HAVING 2 * sum(screens) * min(CASE WHEN screens = 1 THEN p END) <= {{ cutoff | double }}
{% endblock %}

{% block changed %}
-- Reads the pairs that differ. Gives those whose link changed, with their figures.
SELECT f.*, k.size, k.p_value, k.change
FROM {{ differing }} AS k
JOIN {{ figures }} AS f ON f.id = k.id
WHERE k.p_value <= {{ cutoff | double }}
{% endblock %}

{% block customers %}
-- Reads the baskets that hold each pair. Gives the sums, over customers, of the products of their counts on the sides.
-- A basket with no customer is one of its own.
SELECT id, CAST(sum(a * a) AS DOUBLE) AS aa, CAST(sum(b * b) AS DOUBLE) AS bb, CAST(sum(a * b) AS DOUBLE) AS ab
FROM (
    SELECT h.id, sum(1 - s.side) AS a, sum(s.side) AS b
    FROM {{ holders }} AS h
    JOIN {{ sides }} AS s ON s.basket = h.basket
    LEFT JOIN {{ owners }} AS o ON o.basket = h.basket
    GROUP BY h.id, o.customer, CASE WHEN o.customer IS NULL THEN h.basket END
) AS counts
GROUP BY id
{% endblock %}

{% block rows %}
-- Reads the pairs that changed. Gives the columns of the table.
SELECT f.group_id, x.codes AS antecedent, y.codes AS consequent, f.change, f.size, f.p_value, CASE WHEN f.absence IS NULL THEN 0 ELSE 1 END AS absent
    {% for side in "ab" %}
    , CAST(n_{{ side }} AS BIGINT) AS count_{{ side }}, n_{{ side }} / nullif(a_{{ side }}, 0) AS confidence_{{ side }},
    n_{{ side }} / nullif(expected_{{ side }}, 0) AS adjusted_lift_{{ side }}
    {% endfor %}
    {{ ", x.labels AS antecedent_labels, y.labels AS consequent_labels" if labelled }}
FROM {{ changed }} AS f
JOIN (SELECT id, codes{{ ", labels" if labelled }} FROM {{ sides }}) AS x ON x.id = f.antecedent_id
JOIN (SELECT id, codes{{ ", labels" if labelled }} FROM {{ sides }}) AS y ON y.id = f.consequent_id
{% endblock %}
