{# Fails for each row whose time falls in one of another table's windows. #}
{% test outside_windows(model, windows=none, starts=none, ends=none, match=none, condition=none, time_field=none, column_name=none) %}
    {{ config(store_failures=var('fieldpact_store_failures', true), fail_calc='cast(coalesce(sum(failing_rows), 0) as bigint)') }}
    {% if execute %}
        {{ return(fieldpact.with_printed_failures(adapter.dispatch('test_outside_windows', 'fieldpact')(model, {
            'windows': windows, 'starts': starts, 'ends': ends, 'match': match, 'condition': condition, 'time_field': time_field, 'column_name': column_name,
        }))) }}
    {% endif %}
{% endtest %}
