{% macro default__test_is_fresh(model, arguments) %}
    {% set node = fieldpact.tested_dataset() %}
    {% set given = fieldpact.checked_freshness('is_fresh', node, arguments) %}
    {{ return(fieldpact.describe_is_fresh(model, node, given).sql) }}
{% endmacro %}


{% macro checked_freshness(name, node, arguments) %}
    {% set given = fieldpact.checked_arguments(name, arguments, {}, {'sla': 'duration', 'time_field': 'text'}) %}
    {% do fieldpact.require_time_field(name, node, {'time_field': fieldpact.time_field_of(node, given)}) %}
    {% if not fieldpact.sla_of(node, given) %}
        {% do fieldpact.raise_problems(['fieldpact.' ~ name ~ ' needs an `sla`, or `freshness_sla` in the contract.']) %}
    {% endif %}
    {{ return(given) }}
{% endmacro %}


{% macro sla_of(node, given) %}
    {{ return(given.get('sla') or fieldpact.contract_of(node).get('freshness_sla')) }}
{% endmacro %}


{# A select of age_seconds, of the newest row, and is_stale. A row dated after as_of does not count:
   one mistyped year would keep a stopped table fresh. #}
{% macro freshness_sql(relation, node, given) %}
    {%- set time = fieldpact.column_sql(node, fieldpact.time_field_of(node, given) | string) %}
    {%- set age = fieldpact.epoch_seconds_sql(fieldpact.as_of()) ~ ' - ' ~ fieldpact.epoch_seconds_sql(time) -%}
    select min(age_seconds) as age_seconds, coalesce(min(age_seconds) > {{ 60 * (fieldpact.duration_minutes(fieldpact.sla_of(node, given)) or 0) }}, true) as is_stale
    from (select {{ age }} as age_seconds from {{ relation }}) fieldpact_ages
    where age_seconds >= 0
{%- endmacro %}


{% macro describe_is_fresh(relation, node, given) %}
    {% set time_field = fieldpact.time_field_of(node, given) %}
    {% set sql -%}
with fieldpact_newest as (
    {{ fieldpact.freshness_sql(relation, node, given) }}
),

fieldpact_verdict as (
    select
        1 as failing_rows,
        case
            when age_seconds is null then 'too little data: no row has a time up to now (see the var fieldpact_as_of)'
            when is_stale then {{ fieldpact.worded_sql('the newest row is {} minutes old, and the SLA is {}', [
                'cast(ceil(age_seconds / 60.0) as ' ~ dbt.type_bigint() ~ ')', fieldpact.sql_literal(fieldpact.sla_of(node, given)),
            ]) }}
        end as detail
    from fieldpact_newest
)

{{ fieldpact.failure_rows_sql('fieldpact_verdict', node, 'is_fresh', time_field) }}
    {%- endset %}
    {{ return({'column_name': time_field, 'sql': sql}) }}
{% endmacro %}
