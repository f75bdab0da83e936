select
    store_id,
    sum(case when amount_str like '%.00' then 1 else 0 end) as round_prices,
    count(*) as orders
from {{ ref('ads_order_d') }}
where amount_str != '0.00'
group by store_id
