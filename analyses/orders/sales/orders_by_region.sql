with orders as (
    select * from {{ ref('ads_order_region_d') }}
)

select region, count(*) as orders
from orders
group by region
