{# Fails for each group that has too few rows on some whole day. #}
{% test min_count_per_day(model, at_least=none, group_by=none, condition=none, min_daily_rows=none, days=none, baseline_days=none, time_field=none, column_name=none) %}
    {{ config(store_failures=var('fieldpact_store_failures', true)) }}
    {% if execute %}
        {{ return(fieldpact.with_printed_failures(adapter.dispatch('test_min_count_per_day', 'fieldpact')(model, {
            'at_least': at_least, 'group_by': group_by, 'condition': condition, 'min_daily_rows': min_daily_rows, 'days': days,
            'baseline_days': baseline_days, 'time_field': time_field, 'column_name': column_name,
        }))) }}
    {% endif %}
{% endtest %}
