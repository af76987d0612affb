{# Finds what the notes on a result report. #}

{% block busiest %}
-- Reads rules. Gives one row, for the segment with the most rules: its number of rules, the number in all segments, how
-- many segments have any, and its name.
SELECT r.rules, r.all_rules, r.segments
    {%- for i in range(1, segments + 1) %}, CAST(g.segment{{ i }} AS VARCHAR) AS name{{ i }}{% endfor +%}
FROM (
    SELECT group_id, count(*) AS rules, sum(count(*)) OVER () AS all_rules, count(*) OVER () AS segments
    FROM {{ rules }} AS s
    GROUP BY group_id
) AS r
JOIN {{ groups }} AS g ON g.group_id = r.group_id
ORDER BY r.rules DESC, g.baskets DESC
LIMIT 1
{% endblock %}

{% block anonymous %}
-- Reads a result. Gives the rows with the most baskets that have no customer, one for each set of items.
SELECT r.without_customer, r.count{% for side in sides %}, {{ ("r." ~ side) | array }} AS {{ side }}{% endfor +%}
FROM (
    SELECT s.*, row_number() OVER (PARTITION BY id ORDER BY {{ sides[0] }} ASC) AS reverse
    FROM {{ rows }} AS s
    WHERE without_customer > 0
) AS r
WHERE r.reverse = 1
ORDER BY r.without_customer DESC, r.count ASC, r.{{ sides[0] }} ASC
LIMIT 3
{% endblock %}
