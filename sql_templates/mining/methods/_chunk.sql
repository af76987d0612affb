{# Hashed twice, so that the chunks have nothing to do with the engine's hash tables, or with blocks of words. #}
{% macro chunk(chunks) %}CAST(hash(hash(basket)) % {{ chunks }} AS INTEGER){% endmacro %}
