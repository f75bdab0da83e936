{# A select of the `key` of each row that falls in one of `windows`, once however many overlap.
   A join, because engines differ on the correlated subqueries that they allow. #}
{% macro keys_in_windows(relation, key=none, time_field=none, windows=none, starts=none, ends=none, match=none) %}
    {% if not execute %}
        {{ return('') }}
    {% endif %}
    {% do fieldpact.validate_arguments('keys_in_windows', {
        'key': ('names', key), 'time_field': ('text', time_field), 'starts': ('text', starts), 'ends': ('text', ends),
        'match': ('names', match or key),
    }) %}
    {% do fieldpact.require_relation('keys_in_windows', 'windows', {'windows': windows}) %}
    {% set unlisted = {'columns': {}} %}
    {% set sql -%}
    select distinct
        {%- for name in fieldpact.as_list(key) %} fieldpact_rows.{{ fieldpact.column_sql(unlisted, name) }}{{ ',' if not loop.last }}{% endfor %}
    from {{ relation }} as fieldpact_rows
    inner join {{ windows }} as fieldpact_windows
        on {{ fieldpact.in_window_sql(fieldpact.column_sql(unlisted, time_field), starts, ends, match) }}
    {%- endset %}
    {{ return(sql) }}
{% endmacro %}


{# The condition that joins fieldpact_rows to fieldpact_windows.
   A window holds its start and not its end, and one with no end is still open. #}
{% macro in_window_sql(time_column, starts, ends, match) %}
    {%- set unlisted = {'columns': {}} %}
    {%- set time = 'fieldpact_rows.' ~ time_column %}
    {%- set end = 'fieldpact_windows.' ~ fieldpact.column_sql(unlisted, ends) -%}
    {{ time }} >= fieldpact_windows.{{ fieldpact.column_sql(unlisted, starts) }}
        and ({{ time }} < {{ end }} or {{ end }} is null)
        {%- for name in fieldpact.as_list(match) %}
        and fieldpact_rows.{{ fieldpact.column_sql(unlisted, name) }} = fieldpact_windows.{{ fieldpact.column_sql(unlisted, name) }}
        {%- endfor %}
{%- endmacro %}
