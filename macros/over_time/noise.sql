{# True where two shares, of `rows_a` and `rows_b` rows, differ by more than chance would make them.
   The bar is 2.8 standard errors, and rises with the number of comparisons, so that about 1 run in 200 meets it by chance. #}
{% macro beyond_noise_sql(share_a, rows_a, share_b, rows_b, comparisons) %}
    {% set pooled = '(' ~ share_a ~ ' * ' ~ rows_a ~ ' + ' ~ share_b ~ ' * ' ~ rows_b ~ ') / nullif(' ~ rows_a ~ ' + ' ~ rows_b ~ ', 0)' %}
    {{ return(
        'power(' ~ share_a ~ ' - ' ~ share_b ~ ', 2) * ' ~ rows_a ~ ' * ' ~ rows_b ~ ' > 2 * ln(50 * greatest(' ~ comparisons ~ ', 1)) * '
        ~ pooled ~ ' * (1 - ' ~ pooled ~ ') * (' ~ rows_a ~ ' + ' ~ rows_b ~ ')'
    ) }}
{% endmacro %}


{# The margin keeps rounding from failing a change that is exactly at its limit. #}
{% macro over_limit_sql(amount, limit) %}
    {{ return(amount ~ ' > ' ~ limit ~ ' + 1e-9') }}
{% endmacro %}


{% macro share_sql(part, whole) %}
    {{ return(fieldpact.as_number_sql(part) ~ ' / nullif(' ~ whole ~ ', 0)') }}
{% endmacro %}
