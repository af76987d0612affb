{# In a stratum of `size` baskets, `a` hold one side and `k` hold the other. By chance alone, the number that hold both
   is hypergeometric. #}
{% macro mean(a, k, size) %}{{ a }} * {{ k }} / {{ size }}{% endmacro %}

{% macro variance(a, k, size) -%}
{{ a }} * {{ k }} * ({{ size }} - {{ a }}) * ({{ size }} - {{ k }})
    / ({{ size }} * {{ size }} * greatest({{ size }} - 1, 1))
{%- endmacro %}

{% macro spread(k, size) -%}
{{ k }} * ({{ size }} - {{ k }}) / ({{ size }} * {{ size }} * greatest({{ size }} - 1, 1))
{%- endmacro %}

{# Doubles add up differently in each order, and would break ties differently in each run. So terms are summed as whole
   numbers, at the finest scale that their sum, which is at most `most`, allows. #}
{% macro scale(most) %}power(2.0, 61 - ceil(ln(CAST({{ most }} AS DOUBLE)) / ln(2.0))){% endmacro %}

{% macro total(term) %}CAST(sum(CAST({{ term }} * scale AS BIGINT)) AS DOUBLE) / min(scale){% endmacro %}

{# The variance of a binomial count with this mean. The floor is for a mean that was estimated at nearly all trials. #}
{% macro binomial_variance(mean, trials) -%}
{{ mean }} * greatest(1 - {{ mean }} / greatest({{ trials }}, 1), 0.05)
{%- endmacro %}

{# Bennett's bound on the chance of being `gap` from the mean, on one given side: exp(-v h(gap / v)), where v is the
   variance and h(u) = (1 + u) ln(1 + u) - u. A design `effect` divides the exponent. Past 744, exp() underflows. #}
{% macro bennett(gap, variance, effect=none) -%}
{% set exponent -%}
((({{ variance }} + {{ gap }}) * ln(1 + {{ gap }} / {{ variance }}) - {{ gap }}){{ " / " ~ effect if effect }})
{%- endset %}
CASE WHEN {{ gap }} <= 0 OR {{ variance }} <= 0 THEN 1 WHEN {{ exponent }} > 744 THEN 0 ELSE exp(-{{ exponent }}) END
{%- endmacro %}

{# Chernoff's bound on the chance of a count as low as `n`: exp(-(mean - n - n ln(mean / n))). It needs no variance. #}
{% macro chernoff_below(n, mean, effect=none) -%}
CASE WHEN {{ mean }} <= {{ n }} THEN 1 ELSE exp(-least(744,
    ({{ mean }} - {{ n }} - {{ n }} * ln({{ mean }} / greatest({{ n }}, 1))){{ " / " ~ effect if effect }}
)) END
{%- endmacro %}

{# Hoeffding's bound on the chance of as many as `n` successes in independent `trials`, whose chances sum to `mean`. #}
{% macro hoeffding(n, mean, trials) -%}
{% set failures = "(%s - %s)" % (trials, n) %}
CASE WHEN {{ n }} <= {{ mean }} THEN 1 ELSE exp(-least(744,
    {{ n }} * ln({{ n }} / {{ mean }}) + {{ failures }} * ln(greatest({{ failures }}, 1) / ({{ trials }} - {{ mean }}))
)) END
{%- endmacro %}
