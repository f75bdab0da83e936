{% macro default__test_ratio_steady(model, arguments) %}
    {% set node = fieldpact.tested_dataset() %}
    {% set given = fieldpact.checked_arguments('ratio_steady', arguments, {'condition': 'condition'}, {
        'group_by': 'names', 'max_change': 'fraction', 'days': 'count', 'time_field': 'text', 'min_rows': 'count',
    }) %}
    {% do fieldpact.require_time_field('ratio_steady', node, given) %}
    {{ return(fieldpact.describe_ratio_steady(model, node, given).sql) }}
{% endmacro %}


{% macro describe_ratio_steady(relation, node, given) %}
    {% set max_change = given.get('max_change', 0.1) %}
    {% set column_name = given.get('column_name') or fieldpact.column_of_condition(node, given.get('condition')) %}
    {% set sql -%}
with {{ fieldpact.daily_changes_sql(relation, node, given, [given.get('condition')]) }},

fieldpact_verdict as (
    select
        group_key,
        hits_0 as failing_rows,
        case when is_real and {{ fieldpact.over_limit_sql('abs(rate_1 - earlier_rate_1)', max_change) }} then {{ fieldpact.worded_sql(
            '{}, and may move by {} points', [fieldpact.change_words_sql(given.get('condition')), fieldpact.percent_sql(max_change)]
        ) }} else too_little end as detail
    from fieldpact_changes
)

{{ fieldpact.failure_rows_sql('fieldpact_verdict', node, 'ratio_steady', column_name, sample_key="nullif(group_key, '')") }}
    {%- endset %}
    {{ return({'column_name': column_name, 'sql': sql}) }}
{% endmacro %}
