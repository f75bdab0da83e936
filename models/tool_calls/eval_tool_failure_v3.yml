models:
  - name: eval_failure_candidates
    description: Every finalized failure whose outcome is known, with its label and stratum.
    config:
      materialized: view

  - name: eval_tool_failure_v3
    description: 200 finalized failures a day. The same events give the same draw.
    config:
      materialized: table
      contract: {enforced: true}
      meta:
        fieldpact:
          version: 3.0.0
          grain: one row per drawn failure
          key: [event_id]
          time_field: called_at
          owners: {producer: "@acme/tool-data", semantic: "@acme/eval-platform"}
    data_tests:
      - fieldpact.contract_holds:
          name: eval_tool_failure_v3_contract_holds

      - fieldpact.min_count_per_day:
          name: eval_has_200_a_day
          arguments: {at_least: 200, days: 3}
          config: {severity: warn}

      - fieldpact.matches_distribution:
          name: eval_mix_matches_live_traffic
          arguments:
            column_name: query_type
            to: ref('raw_user_requests')
            field: query_type
            max_distance: 0.1
          config: {severity: warn}

    columns:
      - name: event_id
        data_type: bigint
        description: The failed call in tool_call_events.

      - name: trace_id
        data_type: string
        description: Finds the call in the tracing system.
        config: &required
          meta:
            fieldpact: {required: true}

      - name: tool_name
        data_type: string
        description: The tool that the model chose.
        config: *required

      - name: query_type
        data_type: string
        description: The kind of question that the user asked.
        config: *required

      - name: failure_label
        data_type: string
        description: >
          What went wrong. `provider_failure` is any sound request that got no good answer, even
          one that our queue dropped. `unusable_result` is a good answer that did not help.
        config:
          meta:
            fieldpact:
              required: true
              allowed_values:
                [wrong_tool, missing_parameters, provider_failure, unusable_result, ambiguous_request]

      - name: stratum
        data_type: string
        description: "`outage` if the provider was down at the time. Score the two strata apart."
        config:
          meta:
            fieldpact:
              required: true
              allowed_values: [ordinary, outage]

      - name: source_contract_version
        data_type: string
        description: The contract version that the event was written under.
        config: *required

      - name: called_at
        data_type: timestamp
        description: When the call was attempted, in UTC.
        config: *required
