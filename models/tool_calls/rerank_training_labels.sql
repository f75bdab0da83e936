with judged as (
    select
        events.event_id,
        events.trace_id,
        requests.query_hash,
        events.tool_name,
        events.provider,
        events.created_at,
        events.contract_version,
        case
            when outages.event_id is not null then 'provider_outage'
            when events.outcome_source = 'lost' then 'raw_facts_gone'
            when reactions.feedback in ('tool_not_applicable', 'empty_unhelpful_result')
                then reactions.feedback
            when events.provider_success and events.result_usable
                and reactions.feedback in ('accepted', 'copied', 'no_followup')
                then 'usable_and_kept'
            else 'no_clear_signal'
        end as label_reason
    from {{ ref('tool_call_events') }} as events
    left join {{ ref('raw_user_requests') }} as requests
        on events.user_request_id = requests.user_request_id
    left join {{ ref('raw_user_feedback') }} as reactions
        on events.event_id = reactions.event_id
    left join {{ ref('calls_in_outages') }} as outages
        on events.event_id = outages.event_id
)

select
    {{ dbt.hash('event_id') }} as label_id,
    event_id,
    trace_id,
    query_hash,
    tool_name,
    provider,
    case
        when label_reason = 'usable_and_kept' then 'positive'
        when label_reason in ('tool_not_applicable', 'empty_unhelpful_result') then 'negative'
        else 'exclude'
    end as label_for_rerank,
    label_reason,
    contract_version as source_contract_version,
    created_at as called_at,
    cast({{ fieldpact.as_of() }} as timestamp) as generated_at
from judged
