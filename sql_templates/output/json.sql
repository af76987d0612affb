-- Reads a result. Gives it for JSON, which has no infinity: a measure has null for it, and a segment has its text.
SELECT {% for column, kind in columns %}
    {% set cell = column | name %}
    {{ ", " if not loop.first }}{% if kind not in ("FLOAT", "DOUBLE") %}{{ cell }}
    {%- elif loop.index > segments %}CASE WHEN isfinite({{ cell }}) THEN {{ cell }} END
    {%- else %}CASE WHEN isfinite({{ cell }}) THEN to_json({{ cell }}) ELSE to_json(CAST({{ cell }} AS VARCHAR)) END{% endif %} AS {{ cell }}
{% endfor %}
FROM {{ rows }}
