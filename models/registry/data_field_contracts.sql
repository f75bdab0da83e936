{{ fieldpact.registry_config() }}

{% if execute %}
    {% do fieldpact.validate_project() %}
    {% set text, flag = dbt.type_string(), dbt.type_boolean() %}
    {% set columns = {
        'dataset_name': text, 'field_name': text, 'contract_version': text, 'data_type': text, 'nullable': flag,
        'semantic_owner': text, 'meaning': text, 'positive_examples': text, 'negative_examples': text,
        'allowed_values': text, 'freshness_sla_minutes': dbt.type_int(), 'deprecated': flag, 'replacement_field': text,
    } %}
    {{ fieldpact.registry_table(
        columns, fieldpact.field_contract_rows(),
        identity=['dataset_name', 'field_name', 'contract_version'],
        stamp='updated_at', stamp_follows=columns
    ) }}
{% endif %}
