# Each report's fields, and how it uses them, are read from its SQL in analyses/orders/sales.
exposures:
  - name: top_gift_cards
    type: dashboard
    description: Where the largest gift card sells.
    owner: {name: sales}
    depends_on: ["ref('ads_order_region_d')"]
    config:
      meta:
        fieldpact:
          query: top_gift_cards
          criticality: medium
          approvers: ["@acme/sales"]

  - name: store_price_endings
    type: dashboard
    description: Counts round and odd prices in each store.
    owner: {name: sales}
    depends_on: ["ref('ads_order_d')"]
    config:
      meta:
        fieldpact:
          query: store_price_endings
          criticality: low
          approvers: ["@acme/sales"]

  - name: regional_cents
    type: dashboard
    description: The price endings used in each region.
    owner: {name: sales}
    depends_on: ["ref('ads_order_region_d')"]
    config:
      meta:
        fieldpact:
          query: regional_cents
          criticality: low
          approvers: ["@acme/sales"]

  - name: price_points
    type: dashboard
    description: How often each amount is paid.
    owner: {name: sales}
    depends_on: ["ref('ads_order_d')"]
    config:
      meta:
        fieldpact:
          query: price_points
          criticality: medium
          approvers: ["@acme/sales"]

  - name: gift_card_listing
    type: dashboard
    description: Gift card orders, sorted by amount.
    owner: {name: sales}
    depends_on: ["ref('ads_order_d')"]
    config:
      meta:
        fieldpact:
          query: gift_card_listing
          criticality: low
          approvers: ["@acme/sales"]

  - name: receipt_lines
    type: dashboard
    description: The amount on each receipt, with its cents set apart.
    owner: {name: sales}
    depends_on: ["ref('ads_order_region_d')"]
    config:
      meta:
        fieldpact:
          query: receipt_lines
          criticality: medium
          approvers: ["@acme/sales"]

  - name: small_baskets
    type: dashboard
    description: The share of orders under ten, by channel.
    owner: {name: sales}
    depends_on: ["ref('ads_order_d')"]
    config:
      meta:
        fieldpact:
          query: small_baskets
          criticality: low
          approvers: ["@acme/sales"]

  - name: first_of_june_orders
    type: dashboard
    description: The orders of the day that the summer sale opened.
    owner: {name: sales}
    depends_on: ["ref('ads_order_d')"]
    config:
      meta:
        fieldpact:
          query: first_of_june_orders
          criticality: medium
          approvers: ["@acme/sales"]

  - name: orders_by_region
    type: dashboard
    description: Counts orders in each region.
    owner: {name: sales}
    depends_on: ["ref('ads_order_region_d')"]
    config:
      meta:
        fieldpact:
          query: orders_by_region
          criticality: low
          approvers: ["@acme/sales"]
