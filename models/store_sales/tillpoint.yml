sources:
  - name: tillpoint
    description: The company that runs our stores' tills.
    tables:
      - name: store_sales
        description: The orders of each night's file that `fieldpact accept` has published.
        config:
          meta:
            external_location: "{{ var('zones', '.fieldpact/zones') }}/published/tillpoint.store_sales/*.parquet"
            fieldpact:
              version: 1.0.0
              grain: One order at a till.
              key: [order_id]
              time_field: sold_at
              owners: {producer: "@acme/store-data", semantic: "@acme/finance"}
              rules:
                - name: amount leaves out the service fee
                  then: amount + service_fee = charged
              delivery:
                supplier: Tillpoint
                file_name: store_sales_{data_date}.csv
                slip: "*.slip.json"
                time_zone: Asia/Shanghai
                deadline: "06:00"
                cut_off: "22:00"
                cut_off_slack: 30 minutes
                control_totals:
                  amount: sum(amount)
        columns:
          - name: order_id
            data_type: varchar
            description: The till's number for the order.
          - name: store_id
            data_type: varchar
            description: The store, as six digits with leading zeros.
            config:
              meta:
                fieldpact: {required: true, pattern: "^[0-9]{6}$"}
          - name: sold_at
            data_type: timestamp
            description: When the order was rung up, in the stores' local time.
            config:
              meta:
                fieldpact: {required: true}
          - name: status
            data_type: varchar
            description: How the order ended. Only DONE counts as a sale.
            config:
              meta:
                fieldpact: {required: true, allowed_values: [DONE, CANCELLED, REFUNDED]}
          - name: amount
            data_type: decimal(10,2)
            description: The price of the goods, without the service fee.
            config:
              meta:
                fieldpact: {required: true, unit: CNY}
          - name: service_fee
            data_type: decimal(10,2)
            description: What the till operator adds, and keeps.
          - name: charged
            data_type: decimal(10,2)
            description: What the customer paid in all.
