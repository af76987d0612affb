{# Leaving out baskets for their size. #}

{% block large %}
-- Reads the rows. Gives the baskets of over {{ most }} items.
SELECT basket FROM {{ rows }} AS r GROUP BY basket HAVING count(DISTINCT item) > {{ most }}
{% endblock %}

{% block without %}
-- Reads rows. Gives those of the other baskets.
SELECT * FROM {{ rows }} AS r WHERE NOT EXISTS (SELECT 1 FROM {{ baskets }} AS b WHERE b.basket = r.basket)
{% endblock %}
