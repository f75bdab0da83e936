{# A select of constant rows. `columns` maps each name to its type; a row is a mapping. #}
{% macro literal_rows(columns, rows) %}
    {% set literals = [] %}
    {% for row in rows or [{}] %}
        {% set cells = [] %}
        {% for name in columns %}
            {% do cells.append(fieldpact.sql_literal(row.get(name))) %}
        {% endfor %}
        {% do literals.append(cells) %}
    {% endfor %}
    {% set sql = adapter.dispatch('select_literals', 'fieldpact')(columns, literals) %}
    {{ return(sql ~ ('' if rows else '\nwhere 1 = 0')) }}
{% endmacro %}

{% macro default__select_literals(columns, literals) -%}
select {{ fieldpact.typed_cells(columns, columns) }}
from (values
    ({{ literals | map('join', ', ') | join('),\n    (') }})
) as literal_rows ({{ columns | join(', ') }})
{%- endmacro %}

{# BigQuery and Redshift cannot select from a VALUES list. #}
{% macro bigquery__select_literals(columns, literals) -%}
select * from unnest([
    {%- for cells in literals %}
    struct({{ fieldpact.typed_cells(columns, cells) }}){{ ',' if not loop.last }}
    {%- endfor %}
])
{%- endmacro %}

{% macro redshift__select_literals(columns, literals) -%}
select * from (
    {%- for cells in literals %}
    {{ 'union all ' if not loop.first }}select {{ fieldpact.typed_cells(columns, cells) }}
    {%- endfor %}
) as literal_rows
{%- endmacro %}


{% macro typed_cells(columns, cells) %}
    {% set text = dbt.type_string() %}
    {% set typed = [] %}
    {% for (name, type), cell in zip(columns.items(), cells) %}
        {% do typed.append((fieldpact.as_text_sql(cell) if type == text else 'cast(' ~ cell ~ ' as ' ~ type ~ ')') ~ ' as ' ~ name) %}
    {% endfor %}
    {{ return(typed | join(', ')) }}
{% endmacro %}
