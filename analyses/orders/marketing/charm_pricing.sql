select
    campaign,
    avg(case when amount_str like '%.99' then 1 else 0 end) as charm_share
from {{ ref('ads_order_d') }}
group by campaign
