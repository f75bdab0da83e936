# A consumer that names its fields hears only of changes that reach those fields.
exposures:
  - name: ops_provider_health_dashboard
    type: dashboard
    description: Shows the on-call engineer which provider is failing.
    owner: {name: analytics}
    depends_on: ["ref('provider_health_dashboard')"]
    config:
      meta:
        fieldpact:
          criticality: high
          approvers: ["@acme/analytics"]
          fields:
            provider_health_dashboard:
              [call_date, provider, calls, timeouts, success_rate, mean_latency_ms]

  - name: low_success_alert
    type: application
    description: Pages the on-call engineer when a provider's success rate falls.
    owner: {name: analytics}
    depends_on: ["ref('provider_health_dashboard')"]
    config:
      meta:
        fieldpact:
          kind: alert
          criticality: high
          approvers: ["@acme/analytics"]
          fields:
            provider_health_dashboard: [call_date, provider, success_rate]

  - name: rerank_daily_training_set
    type: ml
    description: Trains the model that ranks tools for a question.
    owner: {name: search-ml}
    depends_on: ["ref('rerank_training_labels')", "ref('tool_call_events')"]
    config:
      meta:
        fieldpact:
          kind: training_pipeline
          criticality: high
          approvers: ["@acme/search-ml"]
          fields:
            rerank_training_labels: [event_id, query_hash, tool_name, label_for_rerank]
            tool_call_events: [event_id, provider_success, result_usable]
          requires: {tool_call_events: ">=2.1,<3"}

  - name: failure_case_eval_sampler
    type: ml
    description: Draws failed calls for the evaluation set.
    owner: {name: eval-platform}
    depends_on: ["ref('tool_call_events')"]
    config:
      meta:
        fieldpact:
          kind: evaluation_set
          criticality: medium
          approvers: ["@acme/eval-platform"]
          fields:
            tool_call_events: [event_id, trace_id, tool_name, success, error_type, finalized_at]
          requires: {tool_call_events: ">=2,<3"}
