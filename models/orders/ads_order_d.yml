models:
  - name: ads_order_d
    description: The orders that reports and APIs read.
    config:
      materialized: table
      contract: {enforced: true}
      meta:
        fieldpact:
          version: 1.0.0
          grain: One order.
          key: [order_id]
          owners: {producer: "@acme/order-data", semantic: "@acme/order-data"}
    data_tests:
      - fieldpact.contract_holds:
          name: ads_order_d_contract_holds
    columns:
      - name: order_id
        data_type: integer
        description: The shop's number for the order.
      - name: customer_id
        data_type: integer
        description: Who ordered.
      - name: store_id
        data_type: integer
        description: The store that is credited with the sale, whatever the channel.
      - name: channel
        data_type: varchar
        description: Where the order was placed.
      - name: campaign
        data_type: varchar
        description: The campaign that brought the customer, if any.
      - name: product
        data_type: varchar
        description: Goods, a gift card or a subscription.
      - name: status
        data_type: varchar
        description: Whether the order is paid, refunded or cancelled.
      - name: amount_str
        data_type: varchar(10)
        description: What the customer was charged, with two decimals.
        data_tests:
          - not_null
          - accepted_values:
              name: cancelled_orders_cost_nothing
              arguments: {values: ["0.00"]}
              config: {where: "status = 'cancelled'"}
          - accepted_values:
              name: gift_cards_have_a_face_value
              arguments: {values: ["25.00", "50.00", "100.00"]}
              config: {where: "product = 'gift_card' and status <> 'cancelled'"}
          - accepted_values:
              name: subscriptions_have_a_plan_price
              arguments: {values: ["9.99", "19.99"]}
              config: {where: "product = 'subscription' and status <> 'cancelled'"}
          - relationships:
              name: paid_amounts_were_charged
              arguments: {to: "ref('raw_charges')", field: amount_text}
              config: {where: "status = 'paid'"}
          - relationships:
              name: refunded_amounts_were_returned
              arguments: {to: "ref('raw_refunds')", field: amount_text}
              config: {where: "status = 'refunded'"}
      - name: dt
        data_type: varchar
        description: The day of the order, as text such as 2024-06-01.
        config:
          meta:
            fieldpact:
              required: true
              pattern: "[0-9]{4}-[0-9]{2}-[0-9]{2}"
