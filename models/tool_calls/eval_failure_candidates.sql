select
    events.event_id,
    events.trace_id,
    events.tool_name,
    requests.query_type,
    case
        when events.error_type = 'tool_not_applicable' then 'wrong_tool'
        when events.error_type in ('missing_parameters', 'ambiguous_request') then events.error_type
        when events.provider_success then 'unusable_result'
        else 'provider_failure'
    end as failure_label,
    case when outages.event_id is null then 'ordinary' else 'outage' end as stratum,
    events.contract_version as source_contract_version,
    events.created_at as called_at
from {{ ref('tool_call_events') }} as events
left join {{ ref('raw_user_requests') }} as requests
    on events.user_request_id = requests.user_request_id
left join {{ ref('calls_in_outages') }} as outages
    on events.event_id = outages.event_id
where not events.success
    and events.finalized_at is not null
    and events.outcome_source <> 'lost'
