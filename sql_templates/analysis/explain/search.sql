{# From a histogram to scored slices. docs/definitions.md has the mathematics. #}

{% block conditions %}
-- Reads a histogram. Gives the sums of each parent with each condition: that a column has a code (how = 0), is below it
-- (1), or is from it on (2). Place 0 adds no condition.
{% import "analysis/explain/_sums.sql" as s %}
SELECT parent, h.place, 0 AS how, code, cells, {{ s.each(figure, names) }}
FROM {{ histogram }} AS h
JOIN {{ columns }} AS k ON k.place = h.place
WHERE k.is_exact = 1 OR code < k.first_ordered
{% for how in (1, 2) if cuts %}
{% set frame = "ASC ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING" if how == 1
    else "DESC ROWS UNBOUNDED PRECEDING" %}
{% set running = "sum(@) OVER (PARTITION BY parent, h.place ORDER BY code %s) AS @" % frame %}
UNION ALL
SELECT parent, h.place, {{ how }} AS how, code, {{ running.replace("@", "cells") }},
    {{ s.each(figure, names, running) }}
FROM {{ histogram }} AS h
JOIN {{ columns }} AS k ON k.place = h.place
WHERE k.cuts > 0 AND code >= k.first_ordered
{% endfor %}
{% endblock %}

{% block pairs %}
-- Reads slices with their sums. Gives each, in each direction, as two groups of rows, of which `hi` is held to be
-- higher than `lo`. They are the slice and the rest; or its two sides, and then `rest_hi` and `rest_lo` are those of
-- the rest. A new slice is compared with the rest of its parent on side b, which counts as no more than a past would
-- have.
{% import "analysis/explain/_sums.sql" as s %}
{% macro all(name, side) %}{{ totals[side] | attr(name) | double }}{% endmacro %}
{% set newness = figure.between and figure.kind != "total" %}
SELECT parent, place, how, code, cells, n, way, is_new, cost, eligible
    {% for name in "wym" %}
    , CASE WHEN way > 0 THEN own_{{ name }} ELSE other_{{ name }} END AS hi_{{ name }}
    , CASE WHEN way > 0 THEN other_{{ name }} ELSE own_{{ name }} END AS lo_{{ name }}
    {% if figure.between %}
    , CASE WHEN way > 0 THEN {{ all(name, "b") }} - {{ name }}_b
        ELSE {{ all(name, "a") }} - {{ name }}_a END AS rest_hi_{{ name }}
    , CASE WHEN way > 0 THEN {{ all(name, "a") }} - {{ name }}_a
        ELSE {{ all(name, "b") }} - {{ name }}_b END AS rest_lo_{{ name }}
    {% endif %}
    {% endfor %}
FROM (
    SELECT c.*, {{ s.both(figure, "c.") }} AS n, p.cost + k.cost AS cost,
        {{ "CASE WHEN c.n_a = 0 THEN 1 ELSE 0 END" if newness else "0" }} AS is_new,
        {% if ways | length > 1 and not figure.between %}
        -- Of a slice and its opposite, the smaller is told. One value among several has no opposite.
        CASE WHEN 2 * c.w_b <= {{ all("w", "b") }} OR (p.size = 0 AND how = 0 AND k.size > 2) THEN 1
            ELSE 0 END AS eligible
        {% else %}
        1 AS eligible
        {% endif %}
        {% for name in "wym" %}
        , c.{{ name }}_b AS own_{{ name }},
        {% if newness %}
        CASE WHEN c.n_a > 0 THEN c.{{ name }}_a ELSE (whole.{{ name }}_b - c.{{ name }}_b)
            * least(1, c.w_b * {{ (totals.a.w / totals.b.w) | double }} / greatest(whole.w_b - c.w_b, 1e-100)) END
        {% else %}
        {{ "c.%s_a" % name if figure.between else "%s - c.%s_b" % (all(name, "b"), name) }}
        {% endif %}
        AS other_{{ name }}
        {% endfor %}
    FROM {{ conditions }} AS c
    JOIN {{ parents }} AS p ON p.parent = c.parent
    JOIN {{ columns }} AS k ON k.place = c.place
    JOIN (SELECT * FROM {{ histogram }} AS h WHERE place = 0) AS whole ON whole.parent = c.parent
    WHERE {{ s.both(figure, "c.") }} > 0
        AND CASE WHEN c.place = 0 THEN p.size > 0 ELSE {{ s.both(figure, "c.") }} < {{ s.both(figure, "whole.") }} END
        -- A parent of the greatest length can only have one of its ranges narrowed.
        AND (p.size < {{ longest }} OR c.place = 0{% for at in range(ranges) %}
            OR c.place = p.range{{ at }}{% endfor %})
        {% if newness %}
        -- A slice is new only if chance would not have kept it from side a.
        AND (c.n_a > 0 OR (whole.n_a > 0 AND c.n_b < whole.n_b AND c.n_b * {{ absence | double }} > p.cost + k.cost))
        {% endif %}
) AS compared
CROSS JOIN ({% for way in ways %}SELECT {{ way }} AS way{{ " UNION ALL " if not loop.last }}{% endfor %}) AS ways
{{ "WHERE own_w > 0 AND other_w > 0" if figure.kind != "total" }}
{% endblock %}

{% block gaps %}
-- Reads pairs of groups. Gives each the `factor` or the `rise` by which `hi` may exceed `lo` because the rest moved
-- too, and the `gap` that is left. The rest has the benefit of the doubt: its move is taken some standard errors on.
-- The rest of a large slice is small, and among many such rests one will seem still by chance. So the `errors` grow
-- with the slice's share. A rest that is too small to show a move like the slice's leaves no gap at all.
{% set noise = scale | double %}
{% set sized %}
SELECT z.*, greatest({{ doubt }}, sqrt(2 * cost * own_size)
    / greatest(sqrt(own_size + rest_size) + sqrt(rest_size), 1e-100)) AS errors
FROM (
    {% if figure.kind == "total" %}
    SELECT p.*, lo_w AS own_size, greatest(0, rest_lo_w) AS rest_size
    {% else %}
    {# A weight that was found by subtraction may be just under 0, which has no square root. #}
    SELECT p.*, greatest(0, least(hi_w, lo_w)) AS own_size, greatest(0, least(rest_hi_w, rest_lo_w)) AS rest_size
    {% endif %}
    FROM {{ pairs }} AS p
) AS z
{% endset %}
{% if not figure.between %}
SELECT p.*, {{ 1 | double }} AS factor, hi_y / hi_w - lo_y / lo_w AS gap FROM {{ pairs }} AS p
{% elif figure.kind == "total" %}
SELECT m.*, CASE WHEN (hi_y - lo_y) * rest_size >= errors * errors * {{ noise }} * own_size
    THEN hi_y - greatest(lo_y, factor * lo_y) ELSE 0 END AS gap
FROM (
    SELECT p.*, CASE WHEN rest_lo_w > 0 AND rest_lo_m > 0 AND rest_hi_m >= 0
        THEN greatest(1, (rest_hi_m + errors * sqrt(
        {{ noise }} * (rest_hi_m + rest_lo_m) * rest_hi_m / rest_lo_m
    )) / rest_lo_m) ELSE 1 END AS factor
    FROM ({{ sized }}) AS p
) AS m
{% else %}
{% set unit = (scale ** 0.5 if figure.kind == "mean" else scale) | double %}
SELECT m.*, CASE WHEN is_new = 1 OR (hi_y / hi_w - lo_y / lo_w) * rest_size >= errors * errors * {{ unit }}
    THEN hi_y / hi_w - greatest(factor * lo_y / lo_w, lo_y / lo_w + rise) ELSE 0 END AS gap
FROM (
    SELECT d.*,
        CASE WHEN has_rest THEN greatest(1, least({{ most_factor }},
            (rest_hi_m + doubt + {{ unit }}) / (abs(rest_lo_m) * rest_hi_w / rest_lo_w + {{ unit }})
        )) ELSE 1 END AS factor,
        CASE WHEN has_rest THEN greatest(0, (rest_hi_y + doubt) / rest_hi_w - rest_lo_y / rest_lo_w) ELSE 0 END AS rise
    FROM (
        SELECT p.*, (is_new = 0 AND rest_hi_w > 0 AND rest_lo_w > 0) AS has_rest, errors * sqrt(abs(
            {{ noise }} * ({{ "rest_hi_w + rest_lo_w" if figure.kind == "mean" else "rest_hi_m + rest_lo_m" }})
            * rest_hi_w / greatest(rest_lo_w, 1e-100)
        )) AS doubt
        FROM ({{ sized }}) AS p
    ) AS d
) AS m
{% endif %}
{% endblock %}

{% block scored %}
-- Reads pairs of groups with their gaps. Gives each its score, and its merit: the score in units of noise, less the
-- cost of its conditions. Of the cuts of one column in one parent, only the best is kept.
{% import "analysis/explain/_likelihood.sql" as l %}
{% set raised = figure.between and figure.law != "normal" %}
{% set due = "greatest(factor * lo_y, lo_y + rise * lo_w)" if raised else "lo_y" %}
{% set worth = "CASE WHEN lo_y > 0 THEN least(1, %s / (factor * factor * lo_y)) ELSE 1 END" % due %}
SELECT parent, place, how, code, way, is_new, score, gap, factor, cells, eligible, merit, reach,
    {% if raised %}
    -- A count that was multiplied is noisier than one of that size, so in the test it is worth fewer rows.
    CASE WHEN score > 0 THEN {{ l[figure.law]("hi_y", "hi_w", due ~ " * " ~ worth, "lo_w * " ~ worth) }} ELSE 0 END
    {% else %}
    score
    {% endif %}
    AS tested
FROM (
    SELECT s.*, score / {{ scale | double }} - cost AS merit,
        row_number() OVER (PARTITION BY parent, place, how, way, eligible ORDER BY score DESC, code ASC) AS turn
    FROM (
        SELECT g.*, CASE WHEN gap <= 0 THEN 0 ELSE
            {% if figure.law != "normal" %}
            {{ l[figure.law]("hi_y", "hi_w", due, "lo_w") }}
            {% elif figure.kind == "total" %}
            gap * gap / (2 * factor * (hi_m + lo_m))
            {% else %}
            gap * gap * hi_w * lo_w / (2 * ({{ "hi_w + lo_w" if figure.kind == "mean" else "hi_m + lo_m" }}))
            {% endif %}
            END AS score,
            {% if figure.law == "binomial" and not figure.between %}
            -- The best that a part of the slice could do is to hold all of its failures, or all of its successes,
            -- alone.
            {% set y, w = totals.b.y | double, totals.b.w | double %}
            CASE WHEN way > 0 THEN {{ l.binomial("hi_y", "hi_y", y ~ " - hi_y", w ~ " - hi_y") }}
                ELSE {{ l.binomial("0", "lo_w - lo_y", y, w ~ " - lo_w + lo_y") }} END / {{ scale | double }} - cost
            {% else %}
            CASE WHEN n > 1 THEN {{ 1e300 | double }} ELSE {{ -1e300 | double }} END
            {% endif %}
            AS reach
        FROM {{ gaps }} AS g
        {% if only_first %}
        -- Among so many values, one that went the other way is never needed as a parent.
        WHERE gap > 0 OR place NOT IN ({{ only_first | join(", ") }})
        {% endif %}
    ) AS s
) AS ranked
WHERE how = 0 OR turn = 1
{% endblock %}

{% block best %}
-- Reads scored slices. Gives the best as answers, or else as parents: those of which a part could still beat the
-- `floor`.
SELECT parent, place, how, code, way, is_new, score, tested, gap, factor, cells
FROM {{ scored }}
WHERE {{ "eligible = 1 AND score > 0" if floor is none else "is_new = 0 AND place > 0 AND reach > " ~ floor | double }}
ORDER BY merit DESC, cells DESC, parent ASC, place ASC, how ASC, code ASC, way DESC
LIMIT {{ most }}
{% endblock %}

{% block with_root %}
-- Reads the histograms of some parents and of all rows. Gives both, with the latter as the last parent.
{% import "analysis/explain/_sums.sql" as s %}
SELECT parent, place, code, cells, {{ s.each(figure, names) }} FROM {{ histogram }} AS h
UNION ALL
SELECT {{ last }} AS parent, place, code, cells, {{ s.each(figure, names) }} FROM {{ root }}
{{ "WHERE place NOT IN (%s)" % skipped | join(", ") if skipped }}
{% endblock %}
