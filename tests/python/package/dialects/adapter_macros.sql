{# Stand-ins for the cross-database macros that each warehouse's adapter overrides.
   Redshift takes Postgres's forms of the rest, and those are dbt's defaults. #}
{% macro snowflake__current_timestamp() %}convert_timezone('UTC', current_timestamp()){% endmacro %}
{% macro snowflake__bool_or(x) %}boolor_agg({{ x }}){% endmacro %}

{% macro bigquery__type_string() %}{{ return('string') }}{% endmacro %}
{% macro bigquery__type_float() %}{{ return('FLOAT64') }}{% endmacro %}
{% macro bigquery__type_numeric() %}{{ return('numeric') }}{% endmacro %}
{% macro bigquery__type_int() %}{{ return('INT64') }}{% endmacro %}
{% macro bigquery__current_timestamp() %}current_timestamp(){% endmacro %}
{% macro bigquery__bool_or(x) %}logical_or({{ x }}){% endmacro %}
{% macro bigquery__hash(x) %}to_hex(md5(cast({{ x }} as string))){% endmacro %}
{% macro bigquery__dateadd(part, n, x) %}datetime_add(cast({{ x }} as datetime), interval {{ n }} {{ part }}){% endmacro %}
{% macro bigquery__datediff(a, b, part) %}datetime_diff(cast({{ b }} as datetime), cast({{ a }} as datetime), {{ part }}){% endmacro %}
{% macro bigquery__date_trunc(part, x) %}timestamp_trunc(cast({{ x }} as timestamp), {{ part }}){% endmacro %}
{% macro bigquery__split_part(x, mark, n) %}split({{ x }}, {{ mark }})[safe_offset({{ n - 1 }})]{% endmacro %}

{% macro databricks__type_string() %}{{ return('string') }}{% endmacro %}
{% macro databricks__current_timestamp() %}current_timestamp(){% endmacro %}
{% macro databricks__bool_or(x) %}max({{ x }}){% endmacro %}
{% macro databricks__concat(parts) %}concat({{ parts | join(', ') }}){% endmacro %}
{% macro databricks__hash(x) %}md5(cast({{ x }} as string)){% endmacro %}
{% macro databricks__dateadd(part, n, x) %}timestampadd({{ part }}, {{ n }}, {{ x }}){% endmacro %}
{% macro databricks__datediff(a, b, part) %}timestampdiff({{ part }}, {{ dbt.date_trunc(part, a) }}, {{ dbt.date_trunc(part, b) }}){% endmacro %}
{% macro databricks__split_part(x, mark, n) %}get(split({{ x }}, {{ mark }}), {{ n - 1 }}){% endmacro %}

{% macro redshift__current_timestamp() %}getdate(){% endmacro %}
{% macro redshift__length(x) %}len({{ x }}){% endmacro %}
