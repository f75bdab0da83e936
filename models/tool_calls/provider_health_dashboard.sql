with daily as (
    select
        cast(created_at as date) as call_date,
        provider,
        count(*) as calls,
        count(case when success then 1 end) as successes,
        count(case when provider_success then 1 end) as provider_successes,
        count(case when error_type = 'timeout' then 1 end) as timeouts,
        avg(latency_ms) as mean_latency_ms
    from {{ ref('tool_call_events') }}
    where finalized_at is not null and outcome_source <> 'lost'
    group by cast(created_at as date), provider
)

select
    call_date,
    provider,
    calls,
    timeouts,
    provider_successes,
    cast(1.0 * successes / calls as decimal(5, 4)) as success_rate,
    cast(1.0 * provider_successes / calls as decimal(5, 4)) as provider_success_rate,
    cast(mean_latency_ms as decimal(10, 1)) as mean_latency_ms,
    {{ fieldpact.is_stale(ref('tool_call_events')) }} as is_stale
from daily
