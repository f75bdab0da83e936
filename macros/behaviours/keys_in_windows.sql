{# A select of the `key` of each row that falls in one of `windows`, once however many overlap.
   A window holds its start and not its end, and one with no end is still open.
   A join, because engines differ on the correlated subqueries that they allow. #}
{% macro keys_in_windows(relation, key, time_field, windows, starts, ends, match=[]) %}
    {% set unlisted = {'columns': {}} %}
    {% set time = 'fieldpact_rows.' ~ fieldpact.column_sql(unlisted, time_field) %}
    {% set end = 'fieldpact_windows.' ~ fieldpact.column_sql(unlisted, ends) %}
    {% set sql -%}
    select distinct
        {%- for name in fieldpact.as_list(key) %} fieldpact_rows.{{ fieldpact.column_sql(unlisted, name) }}{{ ',' if not loop.last }}{% endfor %}
    from {{ relation }} as fieldpact_rows
    inner join {{ windows }} as fieldpact_windows
        on {{ time }} >= fieldpact_windows.{{ fieldpact.column_sql(unlisted, starts) }}
        and ({{ time }} < {{ end }} or {{ end }} is null)
        {%- for name in fieldpact.as_list(match) %}
        and fieldpact_rows.{{ fieldpact.column_sql(unlisted, name) }} = fieldpact_windows.{{ fieldpact.column_sql(unlisted, name) }}
        {%- endfor %}
    {%- endset %}
    {{ return(sql) }}
{% endmacro %}
