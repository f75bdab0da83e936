{#- 200 rows on each of 22 days, 7 minutes apart. Day 0 is 2030-01-31, and day 1 the day before. -#}
{%- set digits = '(select 0 as digit union all select ' ~ range(1, 10) | join(' union all select ') ~ ')' %}
{%- set text = fieldpact.as_text_sql %}
{%- set zoneless, zoned = ('timestamp_ntz', 'timestamp') if target.type == 'spark' else ('timestamp', 'timestamptz') %}
with numbers as (
    select cast(1000 * a.digit + 100 * b.digit + 10 * c.digit + e.digit as bigint) as id
    from {{ digits }} a cross join {{ digits }} b cross join {{ digits }} c cross join {{ digits }} e
),

placed as (
    select
        id,
        cast(21 - floor(id / 200.0) as integer) as d,
        cast(mod(id, 200) as integer) as n,
        mod(mod(mod(id * id * 7919 + id * 104729, 1000003) * (id + 31), 999983), 100) as dice
    from numbers
    where id < 4400
),

timed as (
    select
        *,
        cast('2030-01-31 00:00:00' as {{ zoneless }}) + interval '1' minute * (7 * n - 1440 * d) as created_at,
        cast('2030-01-31 00:00:00+00:00' as {{ zoned }}) + interval '1' minute * (7 * n - 1440 * d) as zoned_at
    from placed
)

select
    *,
    cast(created_at as date) as created_on,
    case mod(n, 4) when 0 then 'search' when 1 then 'maps' when 2 then 'mail' end as {{ adapter.quote('group') }},
    created_at as {{ adapter.quote('Event Time') }},
    case when d <= 1 then 'fen' else 'yuan' end as {{ adapter.quote('Price Unit') }},
    {{ text('null') }} as blank,
    cast(null as {{ zoned }}) as never_at,
    'same' as constant,
    case when n < 20 then cast('NaN' as {{ dbt.type_float() }}) else mod(n, 3) end as with_nan,
    {{ text('cast(created_at as date)') }} || case when d <= 1 then ' 12:00:00' else '' end as gains_time,
    {{ text('cast(created_at as date)') }} || case when d = 0 or id = 3000 then ' 12:00:00' else '' end as gains_time_today,
    {{ text('cast(created_at as date)') }} as date_text,
    case when d > 1 then '2030-01' else '2030-02' end as month_text,
    case when d > 1 then lpad({{ text('100 + n') }}, 6, '0') else {{ text('100 + n') }} end as loses_padding,
    'order-' || {{ text('id + 5950') }} as growing_id,
    md5({{ text('id') }}) as digest,
    substr('The parcel came late, and 2 of the 12 cups were broken! 很失望. Please send new ones (blue, if you have them) or refund me.', cast(1 + mod(id, 17) as integer), cast(3 + dice as integer)) as prose,
    case when d = 1 and n < 10 then 'HELD' when n < 100 then 'DONE' else 'OPEN' end as gains_value,
    case when d > 1 and n < 40 then 'HELD' when n < 100 then 'DONE' else 'OPEN' end as loses_value,
    case when d = 1 and n = 0 then 'HELD' else 'DONE' end as stray_value,
    case when n >= 60 or (d > 1 and n >= 10) then 'set' end as gains_nulls
from timed
