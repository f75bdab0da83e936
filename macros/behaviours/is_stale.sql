{# An SQL condition: `dataset`, a ref() or a source(), is older than its SLA, or has no rows. #}
{% macro is_stale(dataset, sla=none, time_field=none) %}
    {% if not execute %}
        {{ return('false') }}
    {% endif %}
    {% do fieldpact.require_relation('is_stale', 'dataset', {'dataset': dataset}) %}
    {% set parents = [] %}
    {% for id in model.depends_on.nodes %}
        {% set node = graph.nodes.get(id) or graph.sources.get(id) %}
        {% set is_inlined = dataset.identifier == '__dbt__cte__' ~ (node.get('alias') or node.name) %}
        {% if is_inlined or (node.schema, node.get('identifier') or node.alias) == (dataset.schema, dataset.identifier) %}
            {% do parents.append(node) %}
        {% endif %}
    {% endfor %}
    {% do fieldpact.validate_contracts(parents) %}
    {% set node = parents[0] if parents else {'columns': {}} %}
    {% set given = fieldpact.checked_freshness('is_stale', node, {'sla': sla, 'time_field': time_field}) %}
    {{ return('(select is_stale from (' ~ fieldpact.freshness_sql(dataset, node, given) ~ ') fieldpact_newest)') }}
{% endmacro %}
