select distinct customer_id
from {{ ref('ads_order_d') }}
where customer_id in (
    select customer_id
    from {{ ref('ads_order_d') }}
    where product = 'subscription' and amount_str = '9.99'
)
