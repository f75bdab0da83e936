{# The contract's keys at each level, and the shape of each value.
   A shape is a level, `[shape]` for a list, `{shape}` for a mapping by name, or one of `shape_wanted`. #}
{% macro contract_schema() %}
    {{ return({
        'dataset': {
            'version': 'version', 'grain': 'text', 'key': 'names', 'time_field': 'text',
            'freshness_sla': 'duration', 'owners': 'owners', 'migration': 'text', 'requires': '{range}',
            'rules': '[rule]',
        },
        'column': {
            'positive_examples': '[example]', 'negative_examples': '[example]',
            'allowed_transitions': '[transition]', 'deprecated': 'deprecated', 'allowed_values': 'values',
            'pattern': 'text', 'unit': 'text', 'required': 'flag', 'owners': 'owners',
        },
        'exposure': {
            'kind': 'text', 'criticality': 'criticality', 'approvers': 'names', 'fields': '{[text]}',
            'requires': '{range}', 'query': 'text', 'usage_note': 'text',
        },
        'example': {'case': 'text', 'when': 'text', 'value': 'scalar'},
        'rule': {'name': 'text', 'when': 'text', 'then': 'text'},
        'owners': {'producer': 'names', 'semantic': 'names'},
        'deprecated': {'remove_after': 'date', 'replacement': 'replacement'},
        'transition': {'from': 'scalar', 'to': 'scalar'},
    }) }}
{% endmacro %}


{# {level: [keys]} #}
{% macro contract_keys() %}
    {% set keys = {} %}
    {% for level, shapes in fieldpact.contract_schema().items() %}
        {% do keys.update({level: shapes | list}) %}
    {% endfor %}
    {{ return(keys) }}
{% endmacro %}
