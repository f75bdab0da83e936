{{ fieldpact.registry_config() }}

{# That model validates the contracts which this one reads. #}
{% do ref('fieldpact', 'data_field_contracts') %}

{% if execute %}
    {% set text = dbt.type_string() %}
    {% set columns = {
        'rule_name': text, 'dataset_name': text, 'severity': text, 'rule_sql': text, 'owner': text,
        'run_frequency': text, 'enabled': dbt.type_boolean(), 'contract_version': text,
    } %}
    {{ fieldpact.registry_table(
        columns, fieldpact.quality_rule_rows(),
        identity=['dataset_name', 'rule_name', 'contract_version'],
        stamp='created_at', stamp_follows=['dataset_name', 'rule_name']
    ) }}
{% endif %}
