with days as (
    select *, max(call_date) over (partition by provider) as latest_date
    from {{ ref('provider_health_dashboard') }}
),

judged as (
    select
        call_date,
        provider,
        calls,
        success_rate,
        case
            when success_rate < 0.8 and calls >= 30 then 'low_success'
            -- Without this, a stopped pipeline would look like a quiet day.
            when is_stale and call_date = latest_date then 'stale_data'
        end as reason
    from days
)

select call_date, provider, calls, success_rate, reason
from judged
where reason is not null
