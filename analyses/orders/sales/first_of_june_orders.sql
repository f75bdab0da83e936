select order_id, store_id, channel
from {{ ref('ads_order_d') }}
where dt = '2024-06-01'
