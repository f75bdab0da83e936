models:
  - name: replayed_outcomes
    description: The outcome of each call in a polluted window, rebuilt from raw facts.
    config:
      materialized: view

  - name: corrected_tool_calls
    description: The producer's log, with the replayed outcomes in place of the polluted ones.
    config:
      materialized: view
