select channel, avg(is_small) as small_share
from (
    select channel, case when amount_str like '_.__' then 1 else 0 end as is_small
    from {{ ref('ads_order_d') }}
    where status = 'paid'
) as baskets
group by channel
