select distinct region, substr(amount_str, -3) as price_ending
from {{ ref('ads_order_region_d') }}
