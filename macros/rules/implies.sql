{% macro default__test_implies(model, when, then, column_name) %}
    {% do fieldpact.validate_arguments('implies', {'when': ('condition', when), 'then': ('condition', then)}) %}
    {% set node = fieldpact.tested_dataset() %}
    {{ return(fieldpact.broken_rules_sql(model, node, [fieldpact.implies_rule(node, when, then, column_name)])) }}
{% endmacro %}


{# The rule is about the column that it is declared on, or else the documented columns that `then` names. #}
{% macro implies_rule(node, when, then, column_name) %}
    {% set words = modules.re.findall('\\w+', modules.re.sub("'[^']*'", '', then | string | lower)) %}
    {% set named = [] %}
    {% for name in node.columns if name | lower in words %}
        {% do named.append(name) %}
    {% endfor %}
    {{ return({
        'rule': 'implies',
        'column_name': column_name.strip('"`') if column_name else named | join(', ') or none,
        'detail': 'when ' ~ when | trim ~ ' then ' ~ then | trim,
        'broken': fieldpact.implication_broken(when, then),
        'value': fieldpact.column_sql(node, named[0]) if named | length == 1 and not column_name else none,
    }) }}
{% endmacro %}
