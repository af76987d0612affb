-- Reads a file's rows; gives the number that are empty, and for each column taken for integers whether it is not.
SELECT count(*) FILTER (empty){% for at in integers %}, bool_or(misfit{{ at }}){% endfor %}

FROM {{ rows }}
