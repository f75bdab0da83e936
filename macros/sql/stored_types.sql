{# The columns in the warehouse's catalog; none until the dataset is built. #}
{% macro stored_columns(node) %}
    {% set relation = adapter.get_relation(node.get('database'), node.schema, node.get('identifier') or node.alias) %}
    {{ return(adapter.get_columns_in_relation(relation) if relation else []) }}
{% endmacro %}


{# {column: type} #}
{% macro stored_types(node) %}
    {% set types = {} %}
    {% for column in fieldpact.stored_columns(node) %}
        {% do types.update({column.name | lower: column.dtype}) %}
    {% endfor %}
    {{ return(types) }}
{% endmacro %}
