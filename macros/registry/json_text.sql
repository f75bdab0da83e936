{# A YAML value as JSON text. `tojson` alone refuses dates, and escapes all that is not ASCII. #}
{% macro json_text(value) %}
    {% set parts = [] %}
    {% if value is mapping %}
        {% for key, item in value | dictsort %}
            {% do parts.append(fieldpact.json_text(key | string) ~ ': ' ~ fieldpact.json_text(item)) %}
        {% endfor %}
        {{ return('{' ~ parts | join(', ') ~ '}') }}
    {% elif fieldpact.is_list(value) %}
        {% for item in value %}
            {% do parts.append(fieldpact.json_text(item)) %}
        {% endfor %}
        {{ return('[' ~ parts | join(', ') ~ ']') }}
    {% elif value is none or value is number %}
        {{ return(tojson(value)) }}
    {% endif %}
    {% for run in modules.re.split('([^\\x00-\\x7f]+)', value | string) %}
        {% do parts.append(tojson(run)[1:-1] if loop.index is odd else run) %}
    {% endfor %}
    {{ return('"' ~ parts | join ~ '"') }}
{% endmacro %}
