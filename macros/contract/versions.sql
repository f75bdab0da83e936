{# Whether `version` is in a range such as ">=2.1,<3". The CLI's answer is the same: both follow PEP 440. #}
{% macro version_in_range(version, range) %}
    {% set have = ((version | string).split('.') | map('int') | list + [0, 0])[:3] %}
    {% for clause in range.split(',') %}
        {% set operator, number, wildcard = modules.re.fullmatch('\\s*([=!<>~]*)\\s*([\\d.]*\\d)(\\.\\*)?\\s*', clause).groups('') %}
        {% set named = number.split('.') | map('int') | list %}
        {% set bound = (named + [0, 0])[:3] %}
        {% set is_equal = have[:named | length] == named if wildcard else have == bound %}
        {% set holds = {
            '': is_equal, '==': is_equal, '!=': not is_equal,
            '>=': have >= bound, '<=': have <= bound, '>': have > bound, '<': have < bound,
            '~=': have >= bound and have[:named | length - 1] == named[:-1],
        } %}
        {% if not holds[operator] %}
            {{ return(false) }}
        {% endif %}
    {% endfor %}
    {{ return(true) }}
{% endmacro %}


{# {reader, message} for each version that one of `readers` requires and does not get. #}
{% macro unmet_requirements(readers) %}
    {% set unmet, datasets = [], {} %}
    {% for reader in readers if fieldpact.contract_of(reader).get('requires') %}
        {% do fieldpact.validate_contracts([reader]) %}
        {% do datasets.update({} if datasets else fieldpact.datasets_by_name()) %}
        {% for name, range in fieldpact.contract_of(reader)['requires'].items() %}
            {% set asked = reader.resource_type ~ ' ' ~ fieldpact.dataset_name(reader) ~ ' requires ' ~ range ~ ' of ' ~ name %}
            {% if name not in datasets %}
                {% do unmet.append({'reader': reader.name, 'message': asked ~ ', which is no `model` or `source.table` of this project.'}) %}
            {% endif %}
            {% for node in fieldpact.datasets_read(reader, datasets.get(name, [])) %}
                {% do fieldpact.validate_contracts([node]) %}
                {% set version, note = fieldpact.contract_version(node), fieldpact.contract_of(node).get('migration') %}
                {% if version is none or not fieldpact.version_in_range(version, range) %}
                    {% do unmet.append({'reader': reader.name, 'message':
                        asked ~ ', which ' ~ ('has no version.' if version is none else 'is now ' ~ version ~ '.')
                        ~ (' Migration note: ' ~ note | trim if note else '')
                        ~ ' Once it has moved, update its `requires`.'
                        ~ (' Ask ' ~ fieldpact.owner_of(node) ~ '.' if fieldpact.owner_of(node) else '')
                    }) %}
                {% endif %}
            {% endfor %}
        {% endfor %}
    {% endfor %}
    {{ return(unmet) }}
{% endmacro %}


{# A versioned model's bare name means the versions that the reader depends on, or else the latest. #}
{% macro datasets_read(reader, candidates) %}
    {{ return(candidates | selectattr('unique_id', 'in', reader.get('depends_on', {}).get('nodes', [])) | list or candidates[:1]) }}
{% endmacro %}
