# A consumer that names its fields hears only of changes that reach those fields.
exposures:
  - name: ops_provider_health_dashboard
    type: dashboard
    description: Shows the on-call engineer which provider is failing.
    owner: {name: analytics}
    depends_on: ["ref('provider_health_dashboard')", "ref('provider_weekly_report')"]
    config:
      meta:
        fieldpact:
          criticality: high
          approvers: ["@acme/analytics"]
          fields:
            provider_health_dashboard:
              [call_date, provider, calls, timeouts, success_rate, mean_latency_ms, is_stale]
            provider_weekly_report:
              [week_start, provider, days_covered, calls, timeouts, provider_success_rate]

  - name: low_success_alert
    type: application
    description: Pages the on-call engineer when a provider's success rate falls.
    owner: {name: analytics}
    depends_on: ["ref('provider_alerts')"]
    config:
      meta:
        fieldpact:
          kind: alert
          criticality: high
          approvers: ["@acme/analytics"]
          fields:
            provider_alerts: [call_date, provider, success_rate, reason]

  - name: rerank_daily_training_set
    type: ml
    description: Trains the model that ranks tools for a question.
    owner: {name: search-ml}
    depends_on: ["ref('rerank_training_set')", "ref('tool_call_events')"]
    config:
      meta:
        fieldpact:
          kind: training_pipeline
          criticality: high
          approvers: ["@acme/search-ml"]
          fields:
            rerank_training_set: [event_id, call_date, query_hash, tool_name, label_for_rerank, latency_ms]
            tool_call_events: [event_id, success]  # fieldpact: ignore deprecated-field
          usage_note: Still joins `success` to work out each tool's track record, a feature.
          requires: {tool_call_events: ">=2.1,<3"}

  - name: failure_case_eval_sampler
    type: ml
    description: Runs each new model on the day's drawn failures.
    owner: {name: eval-platform}
    depends_on: ["ref('eval_tool_failure_v3')", "ref('tool_call_events')"]
    config:
      meta:
        fieldpact:
          kind: evaluation_set
          criticality: medium
          approvers: ["@acme/eval-platform"]
          fields:
            eval_tool_failure_v3: [event_id, trace_id, tool_name, failure_label, stratum]
            tool_call_events: [event_id, error_type, provider_error_code]
          requires: {tool_call_events: ">=2,<3"}
