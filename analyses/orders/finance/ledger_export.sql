select order_id, dt, substr(amount_str, 1, 8) as ledger_amount
from (select * from {{ ref('ads_order_d') }} where status = 'paid') as paid
