{# Fails when a column's values, null rate, lengths or shapes depart from its own recent past. #}
{% test no_profile_drift(model, column_name=none, checks=none, days=none, baseline_days=none, time_field=none, max_null_change=none, max_new_share=none, max_values=none, min_rows=none) %}
    {{ config(store_failures=var('fieldpact_store_failures', true)) }}
    {% if execute %}
        {{ return(fieldpact.with_printed_failures(adapter.dispatch('test_no_profile_drift', 'fieldpact')(model, {
            'column_name': column_name, 'checks': checks, 'days': days, 'baseline_days': baseline_days, 'time_field': time_field,
            'max_null_change': max_null_change, 'max_new_share': max_new_share, 'max_values': max_values, 'min_rows': min_rows,
        }))) }}
    {% endif %}
{% endtest %}
