{% set per_day, outage_places = 200, 20 -%}

with hashed as (
    -- MD5 is the same on every engine and in every run, so the draw is too.
    select *, cast(called_at as date) as call_date, {{ dbt.hash('trace_id') }} as lot
    from {{ ref('eval_failure_candidates') }}
),

in_strata as (
    select *, row_number() over (partition by call_date, stratum order by lot, event_id) as place
    from hashed
),

drawn as (
    -- An outage has places of its own, and gets more only when other failures run out.
    select
        *,
        row_number() over (
            partition by call_date
            order by
                case when stratum = 'ordinary' then 2 when place <= {{ outage_places }} then 1 else 3 end,
                place
        ) as draw
    from in_strata
)

select
    event_id,
    trace_id,
    tool_name,
    query_type,
    failure_label,
    stratum,
    source_contract_version,
    called_at
from drawn
where draw <= {{ per_day }}
