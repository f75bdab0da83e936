select sales_channel, sum(orders) as orders
from dw.channel_daily
where ds >= '{{ params.ds }}'
group by sales_channel
