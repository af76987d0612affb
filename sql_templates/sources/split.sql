{# An expression: `items`, delimited text, as an array. #}
string_split(items, {{ separator | text }})
