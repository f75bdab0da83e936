{# Fails for each row that was changed or lost since the test last passed. #}
{% test append_only(model, key=none, columns=none, retention_days=none, time_field=none, column_name=none) %}
    {{ config(store_failures=var('fieldpact_store_failures', true), fail_calc='cast(coalesce(sum(failing_rows), 0) as bigint)') }}
    {% if execute %}
        {{ return(fieldpact.with_printed_failures(adapter.dispatch('test_append_only', 'fieldpact')(model, {
            'key': key, 'columns': columns, 'retention_days': retention_days, 'time_field': time_field, 'column_name': column_name,
        }))) }}
    {% endif %}
{% endtest %}
