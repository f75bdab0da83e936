select status, count(*) as orders
from {{ ref('ads_order_d') }}
group by status
