-- Reads the baskets' lists. Gives them without the codes of the head, where a pair is left.
SELECT * FROM (SELECT list_filter(codes, lambda code: code <= {{ tail }}) AS codes FROM {{ lists }}) WHERE len(codes) > 1
