{# dbt-spark drops a table before it builds it again. So there, a registry table is built from a copy
   of itself, which is dropped only once the build has succeeded. Other engines need none. #}
{% macro history_copy() %}
    {{ return(adapter.dispatch('history_copy', 'fieldpact')()) }}
{% endmacro %}

{% macro default__history_copy() %}{{ return(none) }}{% endmacro %}
{% macro spark__history_copy() %}
    {{ return(this.incorporate(path={'identifier': this.identifier ~ '__history'}, type='table')) }}
{% endmacro %}


{# The table that holds the stored rows now, if any. A registry table never shrinks,
   so after a build that was cut short, the longer of it and its copy is the whole one. #}
{% macro stored_history() %}
    {% set copy = fieldpact.history_copy() %}
    {% set table, copy = load_relation(this), load_relation(copy) if copy else none %}
    {% if table and copy %}
        {% set counts = run_query('select (select count(*) from ' ~ table ~ ') as in_table, (select count(*) from ' ~ copy ~ ') as in_copy').rows[0] %}
        {{ return(table if counts[0] >= counts[1] else copy) }}
    {% endif %}
    {{ return(table or copy) }}
{% endmacro %}


{# The pre-hook. #}
{% macro make_history_copy() %}
    {% set copy = fieldpact.history_copy() %}
    {% set stored = fieldpact.stored_history() if execute and copy %}
    {% if stored and stored.identifier | lower != copy.identifier | lower %}
        {% do run_query('drop table if exists ' ~ copy) %}
        {{ return('create table ' ~ copy ~ ' ' ~ dbt.file_format_clause() | trim ~ ' as select * from ' ~ stored) }}
    {% endif %}
    {{ return('') }}
{% endmacro %}


{# The post-hook. #}
{% macro drop_history_copy() %}
    {% set copy = fieldpact.history_copy() %}
    {{ return('drop table if exists ' ~ copy if copy else '') }}
{% endmacro %}
