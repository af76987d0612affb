-- Reads pairs. Gives each first item's partners: those in the head as a mask, and the number of the others.
{% import "bitmaps/_words.sql" as words %}
SELECT parent AS code, bit_or(CASE WHEN last > {{ tail }} THEN {{ words.bit("last % 63") }} ELSE 0 END) AS head,
    count(CASE WHEN last <= {{ tail }} THEN 1 END) AS in_tail
FROM {{ pairs }}
GROUP BY parent
