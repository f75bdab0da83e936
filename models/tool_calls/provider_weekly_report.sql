select
    cast({{ dbt.date_trunc('week', 'call_date') }} as date) as week_start,
    provider,
    count(*) as days_covered,
    sum(calls) as calls,
    sum(timeouts) as timeouts,
    cast(1.0 * sum(provider_successes) / sum(calls) as decimal(5, 4)) as provider_success_rate
from {{ ref('provider_health_dashboard') }}
where not is_stale
group by cast({{ dbt.date_trunc('week', 'call_date') }} as date), provider
