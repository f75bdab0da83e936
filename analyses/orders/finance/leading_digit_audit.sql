with digits as (
    select substr(amount_str, 1, 1) as leading_digit
    from {{ ref('ads_order_d') }}
    where status = 'paid'
)

select leading_digit, count(*) as orders
from digits
group by leading_digit
