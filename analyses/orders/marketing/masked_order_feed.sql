select order_id, campaign, substr(amount_str, 1, 1) || '**' as masked_amount
from {{ ref('ads_order_d') }}
where campaign is not null
