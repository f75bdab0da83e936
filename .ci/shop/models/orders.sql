select order_id, status, status = 'paid' as is_paid
from {{ ref('payments') }}
