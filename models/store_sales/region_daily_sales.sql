-- A fresh checkout has no published files, so this is built only once `zones` says where they are.
{{ config(materialized='table', enabled=var('zones', '') != '') }}

select
    cast(sales.sold_at as date) as sales_date,
    stores.region,
    count(*) as completed_orders,
    sum(sales.amount) as revenue
from {{ source('tillpoint', 'store_sales') }} as sales
inner join {{ ref('store_directory') }} as stores on sales.store_id = stores.store_id
where sales.status = 'DONE'
group by 1, 2
