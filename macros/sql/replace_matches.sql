{# `text` with every match of the regular expression replaced. #}
{% macro replace_matches_sql(text, pattern, replacement) %}
    {% set arguments = [text, fieldpact.sql_literal(pattern), fieldpact.sql_literal(replacement)] %}
    {# Elsewhere every match is replaced without asking, and a fourth argument is a position. #}
    {{ return('regexp_replace(' ~ (arguments + adapter.dispatch('replace_matches_flags', 'fieldpact')()) | join(', ') ~ ')') }}
{% endmacro %}

{% macro default__replace_matches_flags() %}{{ return([]) }}{% endmacro %}
{% macro duckdb__replace_matches_flags() %}{{ return(["'g'"]) }}{% endmacro %}
{% macro postgres__replace_matches_flags() %}{{ return(["'g'"]) }}{% endmacro %}
{% macro redshift__replace_matches_flags() %}{{ return([]) }}{% endmacro %}
