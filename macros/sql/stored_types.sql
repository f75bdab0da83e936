{# {column: type} from the warehouse's catalog; empty until the dataset is built. #}
{% macro stored_types(node) %}
    {% set relation = adapter.get_relation(node.database, node.schema, node.get('identifier') or node.alias) %}
    {% set types = {} %}
    {% for column in (adapter.get_columns_in_relation(relation) if relation else []) %}
        {% do types.update({column.name | lower: column.dtype}) %}
    {% endfor %}
    {{ return(types) }}
{% endmacro %}
