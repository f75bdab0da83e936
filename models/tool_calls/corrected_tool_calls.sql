select
    calls.event_id,
    calls.trace_id,
    calls.user_request_id,
    calls.tool_name,
    calls.provider,
    calls.request_valid,
    calls.dispatch_accepted,
    -- Not coalesce: a replayed null must not fall back on the polluted value.
    {%- for column in ['provider_success', 'result_usable', 'provider_status'] %}
    case when replayed.event_id is null then calls.{{ column }} else replayed.{{ column }} end as {{ column }},
    {%- endfor %}
    calls.user_resolved,
    calls.dispatch_state,
    calls.provider_error_code,
    calls.error_type,
    calls.latency_ms,
    calls.created_at,
    calls.finalized_at,
    calls.contract_version,
    coalesce(replayed.outcome_source, 'producer') as outcome_source
from {{ ref('stg_tool_calls') }} as calls
left join {{ ref('replayed_outcomes') }} as replayed
    on calls.event_id = replayed.event_id
