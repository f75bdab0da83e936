-- Runs each night for the day before. The scheduler fills in biz_date.
set hivevar:mart=dw;

create table if not exists ${hivevar:mart}.channel_daily (
    sales_channel string,
    orders bigint
)
partitioned by (ds string)
stored as orc;

create temporary table day_orders as
select order_id, upper(channel) as channel_code
from dw.orders_v
where dt = '${biz_date}';

insert overwrite table ${hivevar:mart}.channel_daily partition (ds = '${biz_date}')
select channel_code, count(order_id)
from day_orders
group by channel_code;
