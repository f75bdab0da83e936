select region, count(*) as cards
from {{ ref('ads_order_region_d') }}
where product = 'gift_card' and amount_str = '100.00'
group by region
