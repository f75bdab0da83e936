select orders.*, stores.region
from {{ ref('ads_order_d') }} as orders
inner join {{ ref('raw_stores') }} as stores on stores.store_id = orders.store_id
