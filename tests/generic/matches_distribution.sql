{# Fails when a sample's mix of values is far from its population's. #}
{% test matches_distribution(model, column_name=none, to=none, field=none, to_condition=none, max_distance=none, ordered=none, min_rows=none) %}
    {{ config(store_failures=var('fieldpact_store_failures', true)) }}
    {% if execute %}
        {{ return(fieldpact.with_printed_failures(adapter.dispatch('test_matches_distribution', 'fieldpact')(model, {
            'column_name': column_name, 'to': to, 'field': field, 'to_condition': to_condition, 'max_distance': max_distance,
            'ordered': ordered, 'min_rows': min_rows,
        }))) }}
    {% endif %}
{% endtest %}
