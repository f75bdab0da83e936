-- In a polluted window the producer's flags are not believed. They are worked out again from what
-- the provider sent, and the dispatcher's own record of whether anything came back.
with polluted as (
    {{ fieldpact.keys_in_windows(
        ref('stg_tool_calls'), key='event_id', time_field='created_at',
        windows=ref('raw_polluted_windows'), starts='started_at', ends='ended_at'
    ) }}
),

retention as (
    select min(calls.created_at) as kept_from
    from {{ ref('stg_tool_calls') }} as calls
    inner join {{ ref('raw_provider_responses') }} as responses
        on calls.event_id = responses.event_id
),

answers as (
    select
        calls.event_id,
        calls.dispatch_state,
        calls.finalized_at,
        -- Before retention even the unanswered calls count as lost: alone, they would read as 0%.
        responses.event_id is null and (
            calls.dispatch_state = 'completed' or coalesce(calls.created_at < retention.kept_from, true)
        ) as is_lost,
        case
            when responses.http_status = 200 and responses.body_code = 'OK' then 'OK'
            when responses.event_id is not null then 'ERROR'
            when calls.error_type = 'timeout' then 'TIMEOUT'
        end as provider_status,
        calls.error_type is null and (responses.results > 0 or tools.empty_is_success) as has_answer
    from {{ ref('stg_tool_calls') }} as calls
    inner join polluted
        on calls.event_id = polluted.event_id
    left join {{ ref('raw_provider_responses') }} as responses
        on calls.event_id = responses.event_id
    left join {{ ref('raw_tools') }} as tools
        on calls.tool_name = tools.tool_name
    cross join retention
)

select
    event_id,
    case when is_lost then 'lost' else 'replayed' end as outcome_source,
    provider_status,
    case
        when finalized_at is null or (is_lost and dispatch_state = 'completed') then null
        else coalesce(provider_status = 'OK', false)
    end as provider_success,
    coalesce(provider_status = 'OK' and has_answer, false) as result_usable
from answers
