{# The sums that tell how noisy a figure is. #}

{% block paired %}
-- Reads cells. Gives, inside a slice and outside it, sums over each cell's `residual` against its own other side. Its
-- variance is a multiple of `plain` if noise grows as a count's does, and of `relative` if it grows with the size.
-- `repeats` is the variance that the cell's several rows on one side show.
{% macro scatter(side) -%}
CASE WHEN n_{{ side }} > 1 THEN (yy_{{ side }} - 2 * y_{{ side }} / w_{{ side }} * yw_{{ side }}
    + power(y_{{ side }} / w_{{ side }}, 2) * ww_{{ side }}) * n_{{ side }} / (n_{{ side }} - 1) ELSE 0 END
{%- endmacro %}
SELECT outside, count(*), sum(residual), sum(residual * residual), sum(residual * residual / plain),
    sum(plain), sum(relative_size), sum(relative_size / plain), sum(repeats)
FROM (
    {% if total %}
    SELECT outside, y_{{ hi }} - factor * y_{{ lo }} AS residual, factor * (m_a + m_b) AS plain,
        factor * (yy_a + yy_b) AS relative_size, 0 AS repeats
    {% else %}
    SELECT outside, y_{{ hi }} - (y_a + y_b) * part AS residual, (m_a + m_b) * part * (1 - part) AS plain,
        power((m_a + m_b) * part * (1 - part), 2) * (ww_a / (w_a * w_a) + ww_b / (w_b * w_b)) AS relative_size,
        power(1 - part, 2) * {{ scatter(hi) }} + power(part, 2) * {{ scatter(lo) }} AS repeats
    {% endif %}
    FROM (
        SELECT f.*{{ ", factor * w_%s / (w_%s + factor * w_%s) AS part" % (hi, lo, hi) if not total }}
        FROM (
            SELECT r.*, CASE WHEN {{ inside }} THEN 0 ELSE 1 END AS outside,
                CASE WHEN {{ inside }} THEN {{ factors[0] | double }} ELSE {{ factors[1] | double }} END AS factor
            FROM {{ rows }} AS r
            WHERE m_a + m_b > 0{{ " AND w_a > 0 AND w_b > 0" if not total }}
        ) AS f
    ) AS shared
) AS residuals
WHERE plain > 0
GROUP BY outside
{% endblock %}

{% block customers %}
-- Reads cells. Gives for two contrasts the sum of the squares of the customers' parts in it. The second leaves out the
-- largest part, since one bot elsewhere says nothing of how alike a customer's rows are.
SELECT sum(part1 * part1), sum(part2 * part2) - max(part2 * part2)
FROM (
    SELECT {% for terms in contrasts %}sum({{ 0 | double }}
        {% for outside, side, weight, rate in terms %}
        + CASE WHEN outside = {{ outside }}
            THEN {{ weight | double }} * (y_{{ side }} - {{ rate | double }} * w_{{ side }}) ELSE 0 END
        {% endfor %}
    ) AS part{{ loop.index }}{{ ", " if not loop.last }}{% endfor +%}
    FROM (SELECT r.*, CASE WHEN {{ inside }} THEN 0 ELSE 1 END AS outside FROM {{ rows }} AS r) AS marked
    GROUP BY buyer, stranger
) AS parts
{% endblock %}
