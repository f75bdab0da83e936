select
    order_id,
    region,
    case when amount_str like '____.__' then 'review' else 'routine' end as handling
from {{ ref('ads_order_region_d') }}
