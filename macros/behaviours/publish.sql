{# The whole SQL of a published model. `dbt build` skips it when a test on `candidate` fails,
   so its readers keep the last good table. Refuses a set-up in which they would not. #}
{% macro publish(candidate) %}
    {% if execute and not (candidate is mapping and candidate.get('metadata', {}).get('type', '').endswith('Relation')) %}
        {% do exceptions.raise_compiler_error("fieldpact.publish: `candidate` must be a ref() or a source(), such as ref('orders_candidate').") %}
    {% endif %}
    {% if execute and config.get('materialized') in ['view', 'ephemeral', 'materialized_view', 'dynamic_table'] %}
        {% do exceptions.raise_compiler_error(
            'fieldpact.publish: ' ~ model.name ~ ' is materialized as ' ~ config.get('materialized')
            ~ ", so it would show the candidate's rows, good or bad. Set `materialized: table`."
        ) %}
    {% endif %}
    {% if execute and flags.WHICH == 'run' %}
        {% do exceptions.warn('fieldpact.publish: `dbt run` runs no test, so ' ~ model.name ~ ' is published unchecked. Use `dbt build`.') %}
    {% endif %}
    {{ return('select * from ' ~ candidate) }}
{% endmacro %}
