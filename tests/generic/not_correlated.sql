{# Fails when two columns that should mean different things move as one. #}
{% test not_correlated(model, column_a=none, column_b=none, max_correlation=none, days=none, time_field=none, min_rows=none, column_name=none) %}
    {{ config(store_failures=var('fieldpact_store_failures', true)) }}
    {% if execute %}
        {% do fieldpact.refuse_on_column('not_correlated', column_name) %}
        {{ return(fieldpact.with_printed_failures(adapter.dispatch('test_not_correlated', 'fieldpact')(
            model, column_a, column_b, max_correlation, days, time_field, min_rows
        ))) }}
    {% endif %}
{% endtest %}
