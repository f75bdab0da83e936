{# Every row rule that the dataset's contract declares, in one query. #}
{% test contract_holds(model, column_name=none) %}
    {{ config(store_failures=var('fieldpact_store_failures', true), fail_calc='cast(coalesce(sum(failing_rows), 0) as bigint)') }}
    {% if execute %}
        {% do fieldpact.refuse_on_column('contract_holds', column_name) %}
        {{ return(fieldpact.with_printed_failures(adapter.dispatch('test_contract_holds', 'fieldpact')(model))) }}
    {% endif %}
{% endtest %}
