{# Fails for each row whose value changed in a way that is not listed. #}
{% test allowed_transitions(model, column_name=none, transitions=none, key=none, order_by=none) %}
    {{ config(store_failures=var('fieldpact_store_failures', true), fail_calc='cast(coalesce(sum(failing_rows), 0) as bigint)') }}
    {% if execute %}
        {{ return(fieldpact.with_printed_failures(adapter.dispatch('test_allowed_transitions', 'fieldpact')(model, {
            'column_name': column_name, 'transitions': transitions, 'key': key, 'order_by': order_by,
        }))) }}
    {% endif %}
{% endtest %}
