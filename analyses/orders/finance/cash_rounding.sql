select order_id, store_id, substr(amount_str, -2) as cents
from {{ ref('ads_order_d') }}
where channel = 'store'
