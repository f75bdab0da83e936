models:
  - name: ads_order_region_d
    description: Every column of ads_order_d, with the region of the order's store.
