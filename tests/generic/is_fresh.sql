{# Fails when the newest row is older than the SLA. #}
{% test is_fresh(model, sla=none, time_field=none, column_name=none) %}
    {{ config(store_failures=var('fieldpact_store_failures', true)) }}
    {% if execute %}
        {{ return(fieldpact.with_printed_failures(adapter.dispatch('test_is_fresh', 'fieldpact')(model, {
            'sla': sla, 'time_field': time_field, 'column_name': column_name,
        }))) }}
    {% endif %}
{% endtest %}
