{# What whole columns say, from the histogram of one slice. #}

{% block left %}
-- Reads a histogram. Gives per column the share of the side's variance, and of the target's, that is left within its
-- values. A value with one row says nothing, and keeps the whole variance.
{% macro variance(sum, squares) %}({{ squares }} - {{ sum }} * {{ sum }} / n) / (n - 1){% endmacro %}
{% macro left_of(name) -%}
sum(n * coalesce({{ name }}, overall_{{ name }})) / nullif(sum(n * overall_{{ name }}), 0)
{%- endmacro %}
SELECT place, {{ left_of("sides") }}, {{ left_of("targets") }}
FROM (
    SELECT v.*, max(CASE WHEN place = 0 THEN sides END) OVER () AS overall_sides,
        max(CASE WHEN place = 0 THEN targets END) OVER () AS overall_targets
    FROM (
        SELECT place, n, CASE WHEN n > 1 THEN {{ variance("n_b", "n_b") }} END AS sides,
            CASE WHEN n > 1 THEN {{ variance("y", "yy") }} END AS targets
        FROM (
            SELECT place, n_b
                {% for name in ("n", "y", "yy") %}
                , {{ name ~ "_a + " if figure.between }}{{ name }}_b AS {{ name }}
                {% endfor %}
            FROM {{ histogram }} AS h
        ) AS pooled
    ) AS v
) AS compared
WHERE place > 0
GROUP BY place
ORDER BY place
{% endblock %}

{% block mixes %}
-- Reads a histogram. Gives per column the share of the move that would have come if each value had kept its figure from
-- side a, and only its weight had changed. The largest share comes first.
SELECT place, sum(CASE WHEN w_a > 0 THEN ({{ target }}_a / w_a - past) * w_b / weight ELSE 0 END)
    / min(present - past) AS part
FROM (
    SELECT h.*, sum(w_b) OVER (PARTITION BY place) AS weight,
        sum({{ target }}_a) OVER (PARTITION BY place) / nullif(sum(w_a) OVER (PARTITION BY place), 0) AS past,
        sum({{ target }}_b) OVER (PARTITION BY place) / nullif(sum(w_b) OVER (PARTITION BY place), 0) AS present
    FROM {{ histogram }} AS h
    WHERE place > 0
) AS shares
WHERE abs(present - past) > 1e-9 * abs(past)
GROUP BY place
ORDER BY part DESC, place ASC
{% endblock %}

{% block largest_shift %}
-- Reads a column's conditions. Gives the one whose share of the weight changed most, its two shares, and the score of
-- that change. Of a condition and its opposite, it gives the one that grew.
{% import "analysis/explain/_likelihood.sql" as l %}
SELECT how, code, c.w_a / t.w_a, c.w_b / t.w_b, {{ l.binomial("c.w_a", "t.w_a", "c.w_b", "t.w_b") }}
FROM {{ conditions }} AS c
CROSS JOIN (SELECT w_a, w_b FROM {{ histogram }} WHERE place = 0) AS t
WHERE c.place = {{ place }} AND c.w_a IS NOT NULL
ORDER BY abs(c.w_b / t.w_b - c.w_a / t.w_a + 1e-9) DESC, how ASC, code ASC
LIMIT 1
{% endblock %}

{% block constant %}
-- Reads the histogram of a slice. Gives the codes that all of its cells have.
SELECT place, code
FROM (SELECT h.*, max(cells) OVER () AS all_cells FROM {{ histogram }} AS h) AS counted
WHERE place > 0 AND cells = all_cells
ORDER BY place, code
{% endblock %}

{% block sizes %}
-- Reads the histogram of some slices. Gives each one's number of cells.
SELECT parent, cells FROM {{ histogram }} AS h
{% endblock %}
