select order_id, customer_id, amount_str, dt
from {{ ref('ads_order_d') }}
where status = 'refunded'
