-- dbt build skips this model when an error-level test on the labels fails.
{{ fieldpact.require_versions() }}

select
    labels.label_id,
    labels.event_id,
    cast(labels.called_at as date) as call_date,
    labels.query_hash,
    labels.tool_name,
    labels.label_for_rerank,
    events.latency_ms
from {{ ref('rerank_training_labels') }} as labels
inner join {{ ref('tool_call_events') }} as events
    on labels.event_id = events.event_id
where labels.label_for_rerank in ('positive', 'negative')
