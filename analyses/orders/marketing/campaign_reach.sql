select campaign, count(distinct customer_id) as customers
from (select * from {{ ref('ads_order_d') }}) as orders
group by campaign
