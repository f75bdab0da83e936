{# Every row rule that the dataset's contract declares, in one scan. #}
{% test contract_holds(model) %}
    {{ config(store_failures=var('fieldpact_store_failures', true), fail_calc='cast(coalesce(sum(failing_rows), 0) as bigint)') }}
    {% if execute %}
        {{ return(fieldpact.with_printed_failures(adapter.dispatch('test_contract_holds', 'fieldpact')(model))) }}
    {% endif %}
{% endtest %}
