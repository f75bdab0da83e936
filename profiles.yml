fieldpact:
  target: dev
  outputs:
    dev:
      type: duckdb
      path: fieldpact.duckdb
      threads: 4
