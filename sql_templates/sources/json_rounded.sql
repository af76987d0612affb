-- Reads the rows of JSON files; gives for each column of doubles whether it is of whole numbers too long for them.
SELECT
    {% for column in columns %}
    bool_and({{ column | name }} = floor({{ column | name }})) AND max(abs({{ column | name }})) >= 2 ** 63{{ ',' if not loop.last }}
    {% endfor %}
FROM {{ rows }}
