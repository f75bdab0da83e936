seeds:
  - name: store_directory
    description: Our own list of stores, which the supplier's sales must join.
    config:
      column_types: {store_id: varchar, region: varchar}
