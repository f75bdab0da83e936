{# A test's last CTE and select: a failure for each distinct `detail` in the CTE `judged`, which also has row_key.
   Each of its rows stands for `weight` rows of the dataset. #}
{% macro counted_failures_sql(judged, node, rule, column_name=none, weight='1') -%}
fieldpact_verdict as (
    select detail, sum({{ weight }}) as failing_rows, nullif(min(row_key), '') as sample_key
    from {{ judged }}
    where detail is not null
    group by detail
)

{{ fieldpact.failure_rows_sql('fieldpact_verdict', node, rule, column_name, sample_key='sample_key') }}
{%- endmacro %}
