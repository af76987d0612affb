-- Reads the rows. Gives each basket its place in time, or else in the order of the user's ids.
SELECT b.basket, row_number() OVER (ORDER BY {{ "b.started ASC NULLS FIRST, " if timed }}
    {%- for key in order %}{{ ", " if not loop.first }}{{ "k" if keys else "b" }}.{{ key }} ASC{% endfor %}) AS place
FROM (SELECT basket{{ ", min(time) AS started" if timed }} FROM {{ rows }} AS r GROUP BY basket) AS b
{% if keys %}
JOIN {{ keys }} AS k ON k.basket = b.basket
{% endif %}
