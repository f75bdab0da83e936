{# A test's last select: its failures in the columns that every fieldpact test returns.
   `failures` is a CTE's name, with the columns detail and failing_rows; a row whose detail is NULL is no failure.
   `sample_key` and `sample_value` are SQL over its columns. #}
{% macro failure_rows_sql(failures, node, rule, column_name=none, sample_key='null', sample_value='null') %}
    {%- set column_name = column_name.strip('"`') if column_name else none -%}
select
    {{ fieldpact.as_text_sql(fieldpact.sql_literal(fieldpact.dataset_name(node))) }} as dataset_name,
    {{ fieldpact.as_text_sql(fieldpact.sql_literal(column_name)) }} as column_name,
    {{ fieldpact.as_text_sql(fieldpact.sql_literal(rule)) }} as rule,
    {{ fieldpact.as_text_sql('detail') }} as detail,
    cast(failing_rows as {{ dbt.type_bigint() }}) as failing_rows,
    {{ fieldpact.as_text_sql(sample_key) }} as sample_key,
    {{ fieldpact.as_text_sql(sample_value) }} as sample_value,
    {{ fieldpact.as_text_sql(fieldpact.sql_literal(fieldpact.owner_of(node, column_name))) }} as owner,
    {{ fieldpact.as_text_sql(fieldpact.sql_literal(fieldpact.contract_version(node))) }} as contract_version
from {{ failures }}
where detail is not null
{%- endmacro %}
