with app_orders as (
    select customer_id, region, amount_str
    from {{ ref('ads_order_region_d') }}
    where channel = 'app'
),

entries as (
    select customer_id, region, substr(amount_str, -1) as raffle_group
    from app_orders
)

select * from entries
