select 1 as order_id, 'paid' as status
union all
select 2 as order_id, 'refunded' as status
