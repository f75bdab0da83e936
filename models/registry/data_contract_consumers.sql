{{ fieldpact.registry_config() }}

{# That model validates the contracts which this one reads. #}
{% do ref('fieldpact', 'data_field_contracts') %}

{% if execute %}
    {% set text = dbt.type_string() %}
    {% set columns = {
        'dataset_name': text, 'field_name': text, 'consumer_name': text, 'consumer_type': text, 'owner': text,
        'criticality': text, 'usage_note': text, 'contract_version': text,
    } %}
    {{ fieldpact.registry_table(
        columns, fieldpact.consumer_rows(),
        identity=['dataset_name', 'field_name', 'consumer_name', 'contract_version'],
        stamp='created_at', stamp_follows=['dataset_name', 'field_name', 'consumer_name']
    ) }}
{% endif %}
