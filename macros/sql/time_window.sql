{# The moment that windows count back from: the var `fieldpact_as_of`, or now. #}
{% macro as_of() %}
    {% set given = var('fieldpact_as_of', none) %}
    {% if given in [none, ''] %}
        {{ return(dbt.current_timestamp() | trim) }}
    {% endif %}
    {% set parts = modules.re.fullmatch(
        '(' ~ fieldpact.date_pattern() ~ ')(?:[T ]((?:[01]\\d|2[0-3]):[0-5]\\d(?::[0-5]\\d(?:\\.\\d{3}|\\.\\d{6})?)?)(Z|[+-]\\d\\d:\\d\\d)?)?',
        given | string
    ) %}
    {% if not parts %}
        {% do exceptions.raise_compiler_error(
            "fieldpact: the var `fieldpact_as_of` must look like 2030-01-31 or 2030-01-31 06:00:00, but is '" ~ given ~ "'."
        ) %}
    {% endif %}
    {% set day, time, offset = parts.groups('') %}
    {% set moment = modules.datetime.datetime.fromisoformat(day ~ 'T' ~ (time or '00:00') ~ (offset or 'Z').replace('Z', '+00:00')) %}
    {% set in_utc = moment.astimezone(modules.pytz.utc).replace(tzinfo=none) %}
    {{ return('cast(' ~ fieldpact.sql_literal(in_utc) ~ ' as ' ~ dbt.type_timestamp() ~ ')') }}
{% endmacro %}


{% macro in_last_days(time_sql, days) %}
    {% set end = fieldpact.as_of() %}
    {{ return(time_sql ~ ' > ' ~ dbt.dateadd('day', '-' ~ days, end) | trim ~ ' and ' ~ time_sql ~ ' <= ' ~ end) }}
{% endmacro %}


{% macro date_pattern() %}
    {{ return('\\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\\d|3[01])') }}
{% endmacro %}
