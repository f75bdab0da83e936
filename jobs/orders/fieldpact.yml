external_sql:
  - {path: scheduler, dialect: hive, owner: ledger}
  - {path: reports, dialect: trino, owner: growth}
aliases:
  dw.orders_v: ads_order_d
