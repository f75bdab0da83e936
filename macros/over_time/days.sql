{# Days are UTC dates, numbered by age: 0 is the running day, which holds as_of, and 1 is the last whole day. #}

{% macro today_sql() %}
    {{ return('floor(' ~ fieldpact.epoch_seconds_sql(fieldpact.as_of()) ~ ' / 86400.0)') }}
{% endmacro %}


{% macro date_of_age_sql(age) %}
    {{ return(fieldpact.epoch_date_sql(fieldpact.today_sql() ~ ' - (' ~ age ~ ')')) }}
{% endmacro %}


{# A select of the rows from the day of age `oldest` until as_of: `columns` (alias to SQL), then fieldpact_age,
   and fieldpact_early, which is true for a time of day that the running day has reached. #}
{% macro aged_rows_sql(relation, node, time_field, oldest, columns) %}
    {%- set time = fieldpact.column_sql(node, (time_field or fieldpact.contract_of(node).get('time_field')) | string) -%}
    select
        {%- for alias in columns %}
        {{ alias }},
        {%- endfor %}
        floor(fieldpact_now / 86400.0) - floor(fieldpact_time / 86400.0) as fieldpact_age,
        fieldpact_time - 86400 * floor(fieldpact_time / 86400.0) < fieldpact_now - 86400 * floor(fieldpact_now / 86400.0) as fieldpact_early
    from (
        select
            {%- for alias, sql in columns.items() %}
            {{ sql }} as {{ alias }},
            {%- endfor %}
            {{ fieldpact.epoch_seconds_sql(time) }} as fieldpact_time,
            {{ fieldpact.epoch_seconds_sql(fieldpact.as_of()) }} as fieldpact_now
        from {{ relation }}
        where {{ fieldpact.recent_partitions_sql(time, oldest) }}
    ) fieldpact_timed
    where fieldpact_time < fieldpact_now and fieldpact_time >= 86400.0 * (floor(fieldpact_now / 86400.0) - ({{ oldest }}))
{%- endmacro %}


{# A rough filter that lets the engine skip partitions older than `oldest`. Its spare day covers any session's zone. #}
{% macro recent_partitions_sql(time, oldest) %}
    {{ return(adapter.dispatch('comparable_with_date', 'fieldpact')(time) ~ ' >= ' ~ fieldpact.date_of_age_sql(oldest ~ ' + 1')) }}
{% endmacro %}

{% macro default__comparable_with_date(time) %}{{ return('cast(' ~ time ~ ' as date)') }}{% endmacro %}
{% macro postgres__comparable_with_date(time) %}{{ return(time) }}{% endmacro %}


{# A select of `age`, from 0 to `oldest`, which is below 1000. #}
{% macro ages_sql(oldest) %}
    {%- set digits = '(select 0 as digit union all select ' ~ range(1, 10) | join(' union all select ') ~ ')' -%}
    select 100 * hundreds.digit + 10 * tens.digit + ones.digit as age
    from {{ digits }} hundreds
    cross join {{ digits }} tens
    cross join {{ digits }} ones
    where 100 * hundreds.digit + 10 * tens.digit + ones.digit <= {{ oldest }}
{%- endmacro %}
