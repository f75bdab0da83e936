select amount_str, count(*) as orders
from {{ ref('ads_order_d') }}
group by amount_str
