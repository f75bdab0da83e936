{# Fails for rows where `when` is true and `then` is false or NULL. #}
{% test implies(model, when=none, then=none, column_name=none) %}
    {{ config(store_failures=var('fieldpact_store_failures', true), fail_calc='cast(coalesce(sum(failing_rows), 0) as bigint)') }}
    {% if execute %}
        {{ return(fieldpact.with_printed_failures(adapter.dispatch('test_implies', 'fieldpact')(model, when, then, column_name))) }}
    {% endif %}
{% endtest %}
