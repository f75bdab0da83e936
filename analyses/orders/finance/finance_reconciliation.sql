with charged as (
    select order_id, dt, amount_str
    from {{ ref('ads_order_d') }}
    where amount_str <> '0.00'
)

select
    charged.dt,
    count(*) as orders,
    count(charges.order_id) as charges,
    sum(cast(substr(charged.amount_str, -2) as integer)) as order_cents,
    sum(cast(substr(charges.amount_text, -2) as integer)) as charge_cents
from charged
left join {{ ref('raw_charges') }} as charges on charges.order_id = charged.order_id
group by charged.dt
