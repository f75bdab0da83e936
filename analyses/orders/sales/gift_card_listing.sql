select order_id, store_id
from {{ ref('ads_order_d') }}
where product = 'gift_card'
order by amount_str desc
