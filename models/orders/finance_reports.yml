# Each report's fields, and how it uses them, are read from its SQL in analyses/orders/finance.
exposures:
  - name: finance_reconciliation
    type: dashboard
    description: Matches each charged order to the payment provider, to the cent.
    owner: {name: finance}
    depends_on: ["ref('ads_order_d')", "ref('raw_charges')"]
    config:
      meta:
        fieldpact:
          query: finance_reconciliation
          criticality: high
          approvers: ["@acme/finance"]

  - name: zero_value_orders
    type: dashboard
    description: Orders that brought in nothing.
    owner: {name: finance}
    depends_on: ["ref('ads_order_d')"]
    config:
      meta:
        fieldpact:
          query: zero_value_orders
          criticality: medium
          approvers: ["@acme/finance"]

  - name: cash_rounding
    type: dashboard
    description: The cents of each store order, which a till may round.
    owner: {name: finance}
    depends_on: ["ref('ads_order_d')"]
    config:
      meta:
        fieldpact:
          query: cash_rounding
          criticality: medium
          approvers: ["@acme/finance"]

  - name: leading_digit_audit
    type: dashboard
    description: First digits of paid amounts, to spot invented ones.
    owner: {name: finance}
    depends_on: ["ref('ads_order_d')"]
    config:
      meta:
        fieldpact:
          query: leading_digit_audit
          criticality: medium
          approvers: ["@acme/finance"]

  - name: large_order_review
    type: dashboard
    description: Marks four-figure orders for a second look.
    owner: {name: finance}
    depends_on: ["ref('ads_order_region_d')"]
    config:
      meta:
        fieldpact:
          query: large_order_review
          criticality: medium
          approvers: ["@acme/finance"]

  - name: refund_register
    type: dashboard
    description: Each refund with its amount.
    owner: {name: finance}
    depends_on: ["ref('ads_order_d')"]
    config:
      meta:
        fieldpact:
          query: refund_register
          criticality: medium
          approvers: ["@acme/finance"]

  - name: ledger_export
    type: dashboard
    description: Paid orders in the ledger's fixed-width layout.
    owner: {name: finance}
    depends_on: ["ref('ads_order_d')"]
    config:
      meta:
        fieldpact:
          query: ledger_export
          criticality: medium
          approvers: ["@acme/finance"]

  - name: orders_by_status
    type: dashboard
    description: Counts orders in each status.
    owner: {name: finance}
    depends_on: ["ref('ads_order_d')"]
    config:
      meta:
        fieldpact:
          query: orders_by_status
          criticality: medium
          approvers: ["@acme/finance"]
