{# Fails for each row that has no parent row meeting a condition. #}
{% test traces_to(model, column_name=none, columns=none, to=none, field=none, from_condition=none, to_condition=none) %}
    {{ config(store_failures=var('fieldpact_store_failures', true), fail_calc='cast(coalesce(sum(failing_rows), 0) as bigint)') }}
    {% if execute %}
        {{ return(fieldpact.with_printed_failures(adapter.dispatch('test_traces_to', 'fieldpact')(model, {
            'column_name': column_name, 'columns': columns, 'to': to, 'field': field, 'from_condition': from_condition, 'to_condition': to_condition,
        }))) }}
    {% endif %}
{% endtest %}
