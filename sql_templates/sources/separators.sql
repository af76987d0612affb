-- Reads delimited text; gives how many values are filled, are in brackets, and hold a space and each separator.
SELECT
    count(*),
    count(CASE WHEN items LIKE '[%]' OR items LIKE {{ '{%}' | text }} OR items LIKE '(%)' THEN 1 END),
    count(CASE WHEN items LIKE '% %' THEN 1 END)
    {% for mark in marks %}
    , count(CASE WHEN strpos(items, {{ mark | text }}) > 0 THEN 1 END)
    {% endfor %}
FROM (SELECT trim(items) AS items FROM {{ lists }} AS lists) AS trimmed
WHERE items <> ''
