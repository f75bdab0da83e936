{# True where the whole of `text` matches the regular expression. #}
{% macro matches_whole(text, pattern) %}
    {{ return(adapter.dispatch('matches_whole', 'fieldpact')(text, pattern)) }}
{% endmacro %}

{% macro default__matches_whole(text, pattern) %}
    {{ return('regexp_like(' ~ text ~ ', ' ~ fieldpact.sql_literal('^(' ~ pattern ~ ')$') ~ ')') }}
{% endmacro %}

{% macro duckdb__matches_whole(text, pattern) %}
    {{ return('regexp_full_match(' ~ text ~ ', ' ~ fieldpact.sql_literal(pattern) ~ ')') }}
{% endmacro %}

{% macro postgres__matches_whole(text, pattern) %}
    {{ return('(' ~ text ~ ' ~ ' ~ fieldpact.sql_literal('^(?:' ~ pattern ~ ')$') ~ ')') }}
{% endmacro %}

{# Java's `$` also matches before a final line break. #}
{% macro spark__matches_whole(text, pattern) %}
    {{ return('(' ~ text ~ ' rlike ' ~ fieldpact.sql_literal('\\A(?:' ~ pattern ~ ')\\z') ~ ')') }}
{% endmacro %}

{% macro bigquery__matches_whole(text, pattern) %}
    {{ return('regexp_contains(' ~ text ~ ', ' ~ fieldpact.sql_literal('\\A(?:' ~ pattern ~ ')\\z') ~ ')') }}
{% endmacro %}

{# `p` asks for Perl's syntax in place of POSIX's. #}
{% macro redshift__matches_whole(text, pattern) %}
    {{ return('(regexp_instr(' ~ text ~ ', ' ~ fieldpact.sql_literal('\\A(?:' ~ pattern ~ ')\\z') ~ ", 1, 1, 0, 'p') > 0)") }}
{% endmacro %}
