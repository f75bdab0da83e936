{# {name: [datasets]}. A versioned model answers to `model.v2` and to `model`, where the latest comes first.
   `package.model` tells apart two packages' models of one name. #}
{% macro datasets_by_name() %}
    {% set datasets = {} %}
    {% for node in fieldpact.all_datasets() %}
        {% set name = fieldpact.dataset_name(node) %}
        {% do datasets.setdefault(name, []).append(node) %}
        {% do datasets.setdefault(node.package_name ~ '.' ~ name, []).append(node) %}
        {% if node.get('version') is not none %}
            {% set versions = datasets.setdefault(node.name, []) %}
            {% do versions.insert(0 if node.version | string == node.latest_version | string else versions | length, node) %}
        {% endif %}
    {% endfor %}
    {{ return(datasets) }}
{% endmacro %}


{# Checks every contract in the project, and then the datasets that they name. #}
{% macro validate_project() %}
    {% set nodes = fieldpact.all_datasets() + graph.exposures.values() | sort(attribute='unique_id') %}
    {% do fieldpact.validate_contracts(nodes) %}

    {% set datasets = fieldpact.datasets_by_name() %}
    {% set lines = [] %}
    {% for node in nodes %}
        {% set contract = fieldpact.contract_of(node) %}
        {% for key in ['fields', 'requires'] %}
            {% for name in contract.get(key, {}) if name not in datasets %}
                {# Spelling is slow in Jinja, so only the names that share the most letter pairs are compared. #}
                {% set likeness = [] %}
                {% set pairs = modules.re.findall('(?=(..))', name | string | lower) %}
                {% for known in datasets %}
                    {% do likeness.append((0 - pairs | select('in', known | lower) | list | length, known | length, known)) %}
                {% endfor %}
                {% do lines.append(fieldpact.problem_line(node,
                    '`fieldpact.' ~ key ~ '` names `' ~ name ~ '`, which is no `model` or `source.table` of this project.'
                    ~ fieldpact.did_you_mean(name, (likeness | sort)[:5] | map('last') | list)
                )) %}
            {% endfor %}
        {% endfor %}
    {% endfor %}
    {% do fieldpact.raise_problems(lines) %}
{% endmacro %}
