# A model needs no contract of its own for a change upstream to be traced through it.
models:
  - name: provider_health_dashboard
    description: One row per provider and day, over the calls whose outcome is known.
    config:
      materialized: view  # so that is_stale turns true even when no build gets this far
    columns:
      - name: call_date
        description: The day on which the calls were made, in UTC.
      - name: provider
        description: The outside service that was called.
      - name: calls
        description: Finalized calls, whether or not they were sent.
      - name: timeouts
        description: Calls that the provider did not answer in time.
      - name: provider_successes
        description: Calls with `provider_success`.
      - name: success_rate
        description: The share of calls with the deprecated `success`, from 0 to 1.
      - name: provider_success_rate
        description: The share of calls with `provider_success`. It will replace success_rate.
      - name: mean_latency_ms
        description: The mean time to an outcome, timeouts included.
      - name: is_stale
        description: True on every row while tool_call_events is older than its `freshness_sla`.

  - name: provider_weekly_report
    description: One row per provider and week, from the dashboard's rows that are not stale.
    config:
      materialized: view

  - name: provider_alerts
    description: Each day on which a provider's success rate was under 80%, or its data stopped.
    config:
      materialized: view
