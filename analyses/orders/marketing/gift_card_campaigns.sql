with cards as (
    select campaign, amount_str as face_value
    from {{ ref('ads_order_d') }}
    where product = 'gift_card'
)

select campaign, count(*) as cards
from cards
where face_value in ('25.00', '50.00')
group by campaign
