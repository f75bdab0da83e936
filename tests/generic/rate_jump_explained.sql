{# Fails when a rate jumps from one day to the next, and no other rate moves with it. #}
{% test rate_jump_explained(model, condition=none, explained_by=none, max_jump=none, direction=none, min_explained=none, days=none, time_field=none, min_rows=none, column_name=none) %}
    {{ config(store_failures=var('fieldpact_store_failures', true)) }}
    {% if execute %}
        {{ return(fieldpact.with_printed_failures(adapter.dispatch('test_rate_jump_explained', 'fieldpact')(model, {
            'condition': condition, 'explained_by': explained_by, 'max_jump': max_jump, 'direction': direction,
            'min_explained': min_explained, 'days': days, 'time_field': time_field, 'min_rows': min_rows,
            'column_name': column_name,
        }))) }}
    {% endif %}
{% endtest %}
