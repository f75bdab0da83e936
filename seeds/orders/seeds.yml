# Made-up stand-ins for the shop's tables. In a real project these would be sources.
seeds:
  - name: raw_orders
    description: One row per order, as the shop wrote it.
    config:
      column_types: {amount: "decimal(10,2)", dt: varchar}

  - name: raw_stores
    description: The region of each store.

  - name: raw_charges
    description: What the payment provider took for each order. It sends amounts as text.
    config:
      column_types: {amount_text: varchar}

  - name: raw_refunds
    description: What the payment provider gave back.
    config:
      column_types: {amount_text: varchar}
