select order_id, status, dt
from {{ ref('ads_order_d') }}
where amount_str = '0.00'
