select region, amount_str, count(distinct customer_id) as subscribers
from {{ ref('ads_order_region_d') }}
where product = 'subscription'
group by region, amount_str
