{# Fails for each model or exposure that requires another version of a contract.
   It hangs on no model, so a reader that lags behind does not stop its producer. #}
{% if execute %}
    {% set unmet = fieldpact.unmet_requirements(fieldpact.all_datasets() + graph.exposures.values() | sort(attribute='unique_id')) %}
    {% for requirement in unmet if fieldpact.is_testing() %}
        {% do log('fieldpact: ' ~ requirement.message, info=true) %}
    {% endfor %}
    {{ fieldpact.literal_rows({'reader': dbt.type_string(), 'message': dbt.type_string()}, unmet) }}
{% endif %}
