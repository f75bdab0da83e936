-- How many calls earn each kind of success. Two counts that meet have lost their difference.
select
    cast(created_at as date) as call_date,
    count(*) as calls,
    count(case when request_valid then 1 end) as request_valid,
    count(case when dispatch_accepted then 1 end) as dispatch_accepted,
    count(case when provider_success then 1 end) as provider_success,
    count(case when result_usable then 1 end) as result_usable,
    count(case when user_resolved then 1 end) as user_resolved
from {{ ref('tool_call_events') }}
group by cast(created_at as date)
order by call_date
