select
    order_id,
    customer_id,
    store_id,
    channel,
    campaign,
    product,
    status,
    cast(amount as varchar(10)) as amount_str,
    dt
from {{ ref('raw_orders') }}
