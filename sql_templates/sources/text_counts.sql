-- Reads a file's rows; gives the number that are empty or repeat the header, and for each column taken for integers
-- whether it is not.
SELECT count(*) FILTER (empty), count(*) FILTER (repeated){% for at in integers %}, bool_or(misfit{{ at }} AND NOT repeated){% endfor %}

FROM {{ rows }}
