-- Reads the coded rows of at most 63 items. Gives each distinct basket once, as a mask, with its number of copies.
{% import "bitmaps/_words.sql" as words %}
SELECT basket, count(*) AS copies
FROM (SELECT bit_or({{ words.bit("r.code - 1") }}) AS basket FROM {{ rows }} AS r GROUP BY r.basket) AS masks
GROUP BY basket
