{# The contract's keys at each level, and the shape of each value.
   A shape is a level, `[shape]` for a list, `{shape}` for a mapping by name, `a|b` for a choice,
   or one of `shape_wanted`. #}
{% macro contract_schema() %}
    {{ return({
        'dataset': {
            'version': 'version', 'grain': 'text', 'key': 'names', 'time_field': 'text',
            'freshness_sla': 'duration', 'owners': 'owners', 'migration': 'text', 'requires': '{range}',
            'rules': '[rule]', 'delivery': 'delivery',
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
        'delivery': {
            'supplier': 'text', 'file_name': 'text', 'file_count': 'count', 'slip': 'text',
            'max_unpacked_gb': 'amount', 'load': 'incremental|full', 'resend': 'replace|append',
            'time_zone': 'text', 'deadline': 'clock', 'due_after_days': 'amount', 'when_late': 'warn|hold|reject',
            'days': '[mon|tue|wed|thu|fri|sat|sun]', 'holidays': '[date]',
            'cut_off': 'clock', 'cut_off_slack': 'duration', 'covers_days': 'count', 'hours': 'text',
            'must_cover': '{values_or_column}', 'references': '{text}',
            'format': 'format', 'mappings': '[mapping]', 'read_by_position': 'flag',
            'control_totals': '{text}', 'control_total_tolerance': 'amount',
            'compare_with_history': 'flag', 'tolerances': '{amount}',
        },
        'format': {
            'type': 'csv|jsonl|parquet|xlsx', 'encoding': 'text', 'delimiter': 'scalar', 'header': 'flag',
            'sheet': 'text', 'decimal_mark': '.|,', 'date_order': 'dmy|mdy|ymd', 'date_formats': '[text]',
            'null_values': '[scalar]', 'trim': 'flag',
        },
        'mapping': {'from': 'text', 'to': 'text', 'since': 'date', 'until': 'date'},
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
