models:
  - name: stg_tool_calls
    description: The producer's log, with one spelling for each kind of error.
    config:
      materialized: view
