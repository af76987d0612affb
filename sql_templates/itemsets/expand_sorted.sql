-- Reads condensed itemsets. Gives every itemset that they stand for{{ ", as items" if codes }}.
-- Each node is sorted once, with its spare items; the bits of `absent` then say which of those to leave out.
SELECT {{ "grp, " if codes }}list_filter(members, lambda member, i: bits[i] & absent = 0) AS codes,
    length + spares - bit_count(absent) AS length, n
FROM (
    SELECT *, unnest(range(1 << spares)) AS absent
    FROM (
        -- A key is a rank times 32, plus the place of a spare item.
        SELECT {{ "grp, " if codes }}length, n, spares, list_transform(keys, lambda key: (1 << (key & 31)) >> 1) AS bits,
            {{ ("list_select(items, %s)" if codes else "CAST(%s AS INTEGER[])") % "list_transform(keys, lambda key: key >> 5)" }} AS members
        FROM (
            SELECT length, n, spares,
                {% if codes %}
                items, grps[codes[1]] AS grp,
                list_sort(list_select(ranks, codes) || list_transform(list_select(ranks, coalesce(spare, [])), lambda rank, i: rank + i), 'ASC') AS keys
                {% else %}
                list_sort(list_transform(codes, lambda code: 32::BIGINT * code)
                    || list_transform(coalesce(spare, []), lambda code, i: 32::BIGINT * code + i), 'ASC') AS keys
                {% endif %}
            -- DISTINCT changes nothing, but shares even a small table among the threads.
            FROM (SELECT DISTINCT codes, length, n, spare, spares FROM {{ nodes }}) AS s
            {% if codes %}
            CROSS JOIN (
                SELECT list(item ORDER BY rank ASC) AS items, list(32 * rank ORDER BY code ASC) AS ranks, list(grp ORDER BY code ASC) AS grps
                FROM (SELECT *, row_number() OVER (ORDER BY item ASC) AS rank FROM {{ codes }})
            ) AS dictionary
            {% endif %}
        )
    )
)
