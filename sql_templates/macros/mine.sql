{# Reads the parameters that both macros share, after `checks`. Gives each frequent itemset as (ranks, itemset, n,
   baskets); ranks are the items' places in sorted order. The fimsql_ prefix keeps these tables from hiding a user's. #}
{% from "macros/arguments.sql" import share %}
{% macro blank(value) -%}
CASE typeof({{ value }})
            WHEN 'VARCHAR' THEN regexp_full_match(CAST({{ value }} AS VARCHAR), '[\s\pZ]*')
            WHEN 'DOUBLE' THEN CAST({{ value }} AS VARCHAR) LIKE '%nan'
            WHEN 'FLOAT' THEN CAST({{ value }} AS VARCHAR) LIKE '%nan'
            ELSE false
        END
{%- endmacro %}
{% macro bytes(value) -%}
CASE WHEN typeof({{ value }}) = 'VARCHAR' THEN encode(CAST({{ value }} AS VARCHAR)) ELSE ''::BLOB END
{%- endmacro %}
{% macro quoted(parameter) -%}
CASE WHEN alias({{ parameter }}) LIKE '''%''' THEN error('Write the {{ parameter }} column without single quotes.') END
{%- endmacro %}
{% macro too_many() -%}
error('There are more than ' || max_itemsets || ' frequent itemsets. Raise min_support or min_count, '
            || 'set max_length, or raise max_itemsets.')
{%- endmacro %}
{# Whether the subsets of `size` items, up to `depth` long, are surely too many. #}
{% macro explodes(size, depth) -%}
CASE WHEN {{ depth }} >= {{ size }} THEN {{ size }} * ln(2) ELSE
            lgamma({{ size }} + 1) - lgamma(least({{ depth }}, {{ size }} // 2) + 1)
            - lgamma({{ size }} - least({{ depth }}, {{ size }} // 2) + 1)
        END > ln(max_itemsets + 2e0)
{%- endmacro %}
WITH RECURSIVE
-- Text is told apart and sorted by its bytes, whatever its collation.
fimsql_rows(b, i, b_bytes, i_bytes) AS MATERIALIZED (
    SELECT *, {{ bytes("b") }},
        {{ bytes("i") }}
    FROM (
        SELECT basket, item FROM query_table(CASE
            -- Checked here because a table's name is worked out before any row is read, even if there are none.
            {{ checks | indent(12) }}
            ELSE source
        END)
        WHERE coalesce(
            {{ quoted("basket") }},
            {{ quoted("item") }},
            true
        )
    ) AS fimsql_source(b, i)
),
fimsql_baskets AS MATERIALIZED (
    SELECT b, b_bytes, row_number() OVER () AS tid
    FROM (SELECT DISTINCT b, b_bytes FROM fimsql_rows)
    WHERE b IS NOT NULL
        AND NOT {{ blank("b") }}
),
fimsql_distinct AS MATERIALIZED (
    SELECT DISTINCT tid, i, i_bytes FROM fimsql_rows JOIN fimsql_baskets USING (b, b_bytes)
),
-- The least count whose one division by the baskets meets the support; rounding up a product can be off by one.
fimsql_limits AS MATERIALIZED (
    SELECT baskets, coalesce(CAST(max_length AS BIGINT), 2147483647) AS depth, greatest(
        coalesce(CAST(min_count AS BIGINT), CASE WHEN min_support IS NULL THEN 2 ELSE 1 END),
        list_min([
            m FOR m IN [CAST(ceil(share * baskets) AS BIGINT) + step FOR step IN [-1, 0, 1]]
            IF CAST(m AS DOUBLE) / baskets >= share
        ])
    ) AS threshold
    FROM (
        SELECT count(*) AS baskets, coalesce({{ share("min_support") }}, CASE WHEN min_count IS NULL THEN 0.01e0 ELSE 0e0 END) AS share
        FROM fimsql_baskets
    )
),
fimsql_items AS MATERIALIZED (
    SELECT i, i_bytes, n,
        CAST(row_number() OVER (ORDER BY i_bytes ASC, i ASC) AS INTEGER) AS rank,
        CAST(row_number() OVER (ORDER BY n ASC, i_bytes, i) AS INTEGER) AS code  -- rarest first
    FROM (SELECT i, i_bytes, count(*) AS n FROM fimsql_distinct GROUP BY ALL), fimsql_limits
    WHERE n >= threshold AND i IS NOT NULL
        AND NOT {{ blank("i") }}
        AND CASE WHEN typeof(i) LIKE '%]' THEN error('The item column holds lists. Unnest it first.') ELSE true END
),
-- Items that together are missing from few enough baskets are frequent in every combination: refuse before counting.
fimsql_item_check AS MATERIALIZED (
    SELECT CASE
        WHEN (SELECT count(*) FROM fimsql_items) > max_itemsets OR {{ explodes("free", "depth") }}
        THEN {{ too_many() }}
        ELSE depth > 1
    END AS go_on
    FROM fimsql_limits, (
        SELECT count(*) FILTER (lost <= baskets - threshold) AS free
        FROM (SELECT *, sum(baskets - n) OVER (ORDER BY code DESC) AS lost FROM fimsql_items, fimsql_limits)
    )
),
-- Each item numbers its own baskets, so the bitmaps that start from a rare item are short.
fimsql_coded AS MATERIALIZED (
    SELECT tid, code, CAST(row_number() OVER (PARTITION BY code) - 1 AS INTEGER) AS place
    FROM fimsql_distinct JOIN fimsql_items USING (i, i_bytes)
    WHERE (SELECT go_on FROM fimsql_item_check)
),
fimsql_pairs AS MATERIALIZED (
    SELECT x.code AS head, y.code AS tail, count(*) AS n
    FROM fimsql_coded AS x JOIN fimsql_coded AS y ON x.tid = y.tid AND x.code < y.code
    GROUP BY ALL
    HAVING count(*) >= (SELECT threshold FROM fimsql_limits)
),
-- The same check, among the baskets of each first item.
fimsql_pair_check AS MATERIALIZED (
    SELECT CASE
        WHEN total > max_itemsets OR {{ explodes("free", "depth - 1") }}
        THEN {{ too_many() }}
        ELSE depth > 2
    END AS go_on
    FROM fimsql_limits, (SELECT (SELECT count(*) FROM fimsql_items) + count(*) AS total FROM fimsql_pairs), (
        SELECT coalesce(max(taken) FILTER (lost <= spare), 0) AS free
        FROM (
            SELECT h.n - threshold AS spare, row_number() OVER loss AS taken, sum(h.n - p.n) OVER loss AS lost
            FROM fimsql_pairs AS p JOIN fimsql_items AS h ON h.code = p.head, fimsql_limits
            WINDOW loss AS (PARTITION BY head ORDER BY p.n DESC, tail)
        )
    )
),
-- Only a pair with a sibling can grow. Its bitmap is built from 64-bit words, empty ones included.
fimsql_growing AS MATERIALIZED (
    SELECT head, tail FROM fimsql_pairs
    WHERE (SELECT go_on FROM fimsql_pair_check)
    QUALIFY count(*) OVER (PARTITION BY head) > 1
),
fimsql_words AS (
    SELECT head, tail, x.place // 64 AS word, bit_or(CAST(1 AS UBIGINT) << CAST(x.place % 64 AS UBIGINT)) AS bits
    FROM (FROM fimsql_coded WHERE code IN (SELECT head FROM fimsql_growing)) AS x
    JOIN (FROM fimsql_coded WHERE code IN (SELECT tail FROM fimsql_growing)) AS y ON x.tid = y.tid AND x.code < y.code
    JOIN fimsql_growing ON head = x.code AND tail = y.code
    GROUP BY ALL
),
fimsql_bitmaps AS (
    SELECT head, tail,
        CAST(unhex(string_agg(lpad(hex(coalesce(bits, 0)), 16, '0'), '' ORDER BY word ASC)) AS BIT) AS bitmap
    FROM (
        SELECT head, tail, unnest(range((n + 63) // 64)) AS word FROM fimsql_growing JOIN fimsql_items ON code = head
    ) LEFT JOIN fimsql_words USING (head, tail, word)
    GROUP BY ALL
),
-- One Apriori pass a round: join itemsets of one parent, and keep those whose bitmaps share enough baskets.
-- The ids count every itemset so far, which stops a runaway in the middle of a pass.
fimsql_levels(id, parent, tail, tail_rank, ranks, n, bitmap) AS (
    SELECT (SELECT count(*) FROM fimsql_items) + row_number() OVER (), CAST(head AS BIGINT), tail, t.rank,
        [h.rank, t.rank], p.n, bitmap
    FROM fimsql_pairs AS p LEFT JOIN fimsql_bitmaps USING (head, tail)
    JOIN fimsql_items AS h ON h.code = head JOIN fimsql_items AS t ON t.code = tail
    WHERE (SELECT go_on IS NOT NULL FROM fimsql_pair_check)
    UNION ALL
    SELECT CASE WHEN id <= max_itemsets THEN id ELSE {{ too_many() }} END, * EXCLUDE (id)
    FROM (
        SELECT (SELECT max(id) FROM fimsql_levels) + row_number() OVER () AS id, x.id AS parent, y.tail, y.tail_rank,
            list_append(x.ranks, y.tail_rank), bit_count(x.bitmap & y.bitmap), x.bitmap & y.bitmap
        FROM fimsql_levels AS x JOIN fimsql_levels AS y ON x.parent = y.parent AND x.tail < y.tail
        WHERE len(x.ranks) < (SELECT depth FROM fimsql_limits)
            AND bit_count(x.bitmap & y.bitmap) >= (SELECT threshold FROM fimsql_limits)
    )
)
SELECT ranks, list_select(names, ranks) AS itemset, n, baskets
FROM (SELECT [rank] AS ranks, n FROM fimsql_items UNION ALL SELECT list_sort(ranks, 'ASC'), n FROM fimsql_levels),
    (SELECT list(i ORDER BY rank ASC) AS names FROM fimsql_items), fimsql_limits
