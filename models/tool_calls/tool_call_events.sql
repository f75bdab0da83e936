-- dbt build skips this model when a test on the candidate fails, so the last good table stays.
select
    event_id,
    trace_id,
    user_request_id,
    tool_name,
    provider,
    request_valid,
    dispatch_accepted,
    provider_success,
    result_usable,
    user_resolved,
    success,
    dispatch_state,
    provider_status,
    provider_error_code,
    error_type,
    latency_ms,
    created_at,
    finalized_at,
    contract_version
from {{ ref('tool_call_events_candidate') }}
