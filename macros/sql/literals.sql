{# A YAML scalar as SQL. All of a user's text reaches SQL through here. Dates go in as text. #}
{% macro sql_literal(value) %}
    {% if value is none %}
        {{ return('null') }}
    {% elif value is boolean or value is number %}
        {{ return(value | string | lower) }}
    {% endif %}
    {{ return(adapter.dispatch('quoted_text', 'fieldpact')(value | string)) }}
{% endmacro %}

{% macro default__quoted_text(text) %}
    {{ return("'" ~ text.replace("'", "''") ~ "'") }}
{% endmacro %}

{% macro spark__quoted_text(text) %}
    {{ return("'" ~ text.replace("\\", "\\\\").replace("'", "\\'") ~ "'") }}
{% endmacro %}


{# A select of constant rows. `columns` maps each name to its type; a row is a mapping. #}
{% macro literal_rows(columns, rows) %}
    {% set tuples = [] %}
    {% for row in rows or [{}] %}
        {% set cells = [] %}
        {% for name in columns %}
            {% do cells.append(fieldpact.sql_literal(row.get(name))) %}
        {% endfor %}
        {% do tuples.append('(' ~ cells | join(', ') ~ ')') %}
    {% endfor %}
    {% set sql -%}
        select
        {%- for name, type in columns.items() %}
            cast({{ name }} as {{ type }}) as {{ name }}{{ ',' if not loop.last }}
        {%- endfor %}
        from (values
            {{ tuples | join(',\n            ') }}
        ) as literal_rows ({{ columns | join(', ') }})
        {{ 'where 1 = 0' if not rows }}
    {%- endset %}
    {{ return(sql) }}
{% endmacro %}


{# A user's condition in brackets, safe from a trailing `-- comment`. #}
{% macro bracketed(condition) %}
    {% set text = condition | string | trim %}
    {{ return('(' ~ text ~ ('\n' if '--' in text else '') ~ ')') }}
{% endmacro %}
