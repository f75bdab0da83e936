{# Fails when a group's share of rows that meet a condition moves too far from one day to the next. #}
{% test ratio_steady(model, condition=none, group_by=none, max_change=none, days=none, time_field=none, min_rows=none, column_name=none) %}
    {{ config(store_failures=var('fieldpact_store_failures', true)) }}
    {% if execute %}
        {{ return(fieldpact.with_printed_failures(adapter.dispatch('test_ratio_steady', 'fieldpact')(model, {
            'condition': condition, 'group_by': group_by, 'max_change': max_change, 'days': days, 'time_field': time_field,
            'min_rows': min_rows, 'column_name': column_name,
        }))) }}
    {% endif %}
{% endtest %}
