{# Pairs and projection from each line's suffix: the codes that follow it in its sorted basket. #}

{% block suffixes %}
-- Reads the baskets' lists. Gives each line that has a suffix, in the order of its code, with a slot among that code's.
SELECT code, list_slice(codes, place + 1, len(codes)) AS suffix,
    CAST(row_number() OVER (PARTITION BY code) - 1 AS INTEGER) AS slot
FROM (SELECT codes, unnest(codes) AS code, generate_subscripts(codes, 1) AS place FROM {{ lists }} AS l) AS lines
WHERE place < len(codes)
{% endblock %}

{% block hits %}
-- Reads pairs and the suffixes. Gives a row for each basket of each pair, unless it is too short for a third item.
SELECT s.id, h.slot
FROM (
    SELECT code, slot, unnest(suffix) AS other
    FROM {{ suffixes }} WHERE len(suffix) > 1 AND code IN (SELECT parent FROM {{ pairs }})
) AS h
JOIN {{ pairs }} AS s ON s.parent * {{ radix }} + s.last = h.code * {{ radix }} + h.other
{% endblock %}
