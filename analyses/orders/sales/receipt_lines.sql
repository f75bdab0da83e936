with receipts as (
    select * from {{ ref('ads_order_region_d') }} where channel = 'store'
)

select order_id, region, amount_str, substr(amount_str, -2) as small_print
from receipts
