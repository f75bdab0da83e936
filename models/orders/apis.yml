# These read the tables from application code, so they name their fields.
exposures:
  - name: order_history_api
    type: application
    description: Lists a customer's orders in the app.
    owner: {name: storefront}
    depends_on: ["ref('ads_order_d')"]
    config:
      meta:
        fieldpact:
          kind: api
          criticality: medium
          approvers: ["@acme/storefront"]
          fields:
            ads_order_d: [order_id, customer_id, status, amount_str, dt]

  - name: invoice_api
    type: application
    description: Fills in an order's invoice.
    owner: {name: billing}
    depends_on: ["ref('ads_order_d')"]
    config:
      meta:
        fieldpact:
          kind: api
          criticality: medium
          approvers: ["@acme/billing"]
          fields:
            ads_order_d: [order_id, product, amount_str]

  - name: partner_sales_api
    type: application
    description: Tells franchise partners what their region sold.
    owner: {name: partners}
    depends_on: ["ref('ads_order_region_d')"]
    config:
      meta:
        fieldpact:
          kind: api
          criticality: low
          approvers: ["@acme/partners"]
          fields:
            ads_order_region_d: [order_id, region, amount_str, dt]

  - name: order_status_api
    type: application
    description: Tells a customer where an order stands.
    owner: {name: storefront}
    depends_on: ["ref('ads_order_d')"]
    config:
      meta:
        fieldpact:
          kind: api
          criticality: medium
          approvers: ["@acme/storefront"]
          fields:
            ads_order_d: [order_id, status]
