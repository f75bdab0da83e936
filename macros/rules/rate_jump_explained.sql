{% macro default__test_rate_jump_explained(model, arguments) %}
    {% set node = fieldpact.tested_dataset() %}
    {% set given = fieldpact.checked_arguments('rate_jump_explained', arguments, {'condition': 'condition'}, {
        'max_jump': 'fraction', 'min_explained': 'fraction', 'days': 'count', 'time_field': 'text', 'min_rows': 'count',
    }) %}
    {% if given.get('direction', 'both') not in ['rises', 'falls', 'both'] %}
        {% do fieldpact.refuse_argument('rate_jump_explained', 'direction', 'rises, falls or both', given.direction) %}
    {% endif %}
    {% do fieldpact.validate_explanations(given.get('explained_by')) %}
    {% do fieldpact.require_time_field('rate_jump_explained', node, given) %}
    {{ return(fieldpact.describe_rate_jump_explained(model, node, given).sql) }}
{% endmacro %}


{% macro validate_explanations(explanations) %}
    {% if not (explanations and fieldpact.is_list(explanations)) %}
        {% do fieldpact.refuse_argument('rate_jump_explained', 'explained_by', 'a list of one or more {condition, direction}', explanations) %}
    {% endif %}
    {% for entry in explanations %}
        {% set path = 'explained_by[' ~ loop.index0 ~ ']' %}
        {% if entry is not mapping or entry | reject('in', ['condition', 'direction']) | list %}
            {% do fieldpact.refuse_argument('rate_jump_explained', path, 'a mapping with the keys condition and direction', entry) %}
        {% endif %}
        {% do fieldpact.validate_arguments('rate_jump_explained', {path ~ '.condition': ('condition', entry.get('condition'))}) %}
        {% if entry.get('direction') not in ['rises', 'falls'] %}
            {% do fieldpact.refuse_argument('rate_jump_explained', path ~ '.direction', 'rises or falls', entry.get('direction')) %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{% macro describe_rate_jump_explained(relation, node, given) %}
    {% set direction = given.get('direction', 'both') %}
    {% set explanations = given.explained_by | select('mapping') | list if fieldpact.is_list(given.get('explained_by')) else [] %}
    {% set others = explanations | map(attribute='condition', default='') | list %}
    {% set column_name = given.get('column_name') or fieldpact.column_of_condition(node, given.get('condition')) %}
    {% set sql -%}
with {{ fieldpact.daily_changes_sql(relation, node, given, [given.get('condition')] + others) }},

fieldpact_jumps as (
    select
        *,
        {#- Under `both` the explanations are written for a rise, and a fall reverses them. #}
        {%- set turn = 'sign(rate_1 - earlier_rate_1) * ' if direction == 'both' else '' %}
        greatest(0
        {%- for entry in explanations -%}
            , {{ turn }}(rate_{{ loop.index + 1 }} - earlier_rate_{{ loop.index + 1 }}){{ ' * -1' if entry.get('direction') == 'falls' }}
        {%- endfor %}) as explained,
        {{ 'abs' if direction == 'both' else '-' if direction == 'falls' }}(rate_1 - earlier_rate_1) as jump
    from fieldpact_changes
),

fieldpact_verdict as (
    select
        hits_0 as failing_rows,
        case
            when is_real and {{ fieldpact.over_limit_sql('jump', given.get('max_jump', 0.1)) }}
                and {{ fieldpact.over_limit_sql('jump * ' ~ given.get('min_explained', 0.5), 'explained') }}
            then {{ fieldpact.worded_sql('{}, and {} explains only {} of those {} points', [
                fieldpact.change_words_sql(given.get('condition')), fieldpact.sql_literal(others | map('trim') | join(', or ')),
                fieldpact.percent_sql('explained'), fieldpact.percent_sql('jump'),
            ]) }}
            else too_little
        end as detail
    from fieldpact_jumps
)

{{ fieldpact.failure_rows_sql('fieldpact_verdict', node, 'rate_jump_explained', column_name) }}
    {%- endset %}
    {{ return({'column_name': column_name, 'sql': sql}) }}
{% endmacro %}
