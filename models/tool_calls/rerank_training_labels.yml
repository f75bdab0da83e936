models:
  - name: calls_in_outages
    description: The calls that were made while their provider was down.
    config:
      materialized: view

  - name: rerank_training_labels
    description: Whether each call shows that its tool was the right choice for the question.
    config:
      materialized: table
      contract: {enforced: true}
      meta:
        fieldpact:
          version: 1.0.0
          grain: one row per tool call event
          key: [label_id]
          time_field: called_at
          owners: {producer: "@acme/tool-data", semantic: "@acme/search-ml"}
    data_tests:
      - fieldpact.contract_holds:
          name: rerank_training_labels_contract_holds

      - fieldpact.traces_to:
          name: positive_label_traces_to_usable_event
          arguments:
            column_name: event_id
            from_condition: "label_for_rerank = 'positive'"
            to: ref('tool_call_events')
            to_condition: result_usable

      - fieldpact.outside_windows:
          name: no_label_in_an_outage
          arguments:
            condition: "label_for_rerank <> 'exclude'"
            windows: ref('raw_provider_outages')
            starts: started_at
            ends: ended_at
            match: provider

      - fieldpact.ratio_steady:
          name: label_ratio_is_steady
          arguments:
            condition: "label_for_rerank = 'positive'"
            group_by: tool_name
            max_change: 0.1
            days: 3
          config: {severity: warn, where: "label_for_rerank <> 'exclude'"}

    columns:
      - name: label_id
        data_type: string
        description: Identifies the label. It stays the same when the label is rebuilt.

      - name: event_id
        data_type: bigint
        description: The call in tool_call_events that the label judges.
        config: &required
          meta:
            fieldpact: {required: true}

      - name: trace_id
        data_type: string
        description: Finds the call in the tracing system.

      - name: query_hash
        data_type: string
        description: Stands for the user's question, whose text is not kept here.
        config: *required

      - name: tool_name
        data_type: string
        description: The tool that is being judged.

      - name: provider
        data_type: string
        description: The outside service behind the tool.

      - name: label_for_rerank
        data_type: string
        description: >
          `positive`: the result was usable, and the user accepted it, copied it or asked no more.
          `negative`: the tool did not apply, or its empty result did not help. `exclude`: all
          else, since a provider's bad day says nothing about the choice of tool.
        config:
          meta:
            fieldpact:
              required: true
              allowed_values: [positive, negative, exclude]
              positive_examples:
                - {case: provider outage, when: "label_reason = 'provider_outage'", value: exclude}
                - {case: nothing to replay, when: "label_reason = 'raw_facts_gone'", value: exclude}

      - name: label_reason
        data_type: string
        description: The evidence that decided the label.
        config:
          meta:
            fieldpact:
              required: true
              allowed_values:
                - usable_and_kept
                - tool_not_applicable
                - empty_unhelpful_result
                - provider_outage
                - raw_facts_gone
                - no_clear_signal

      - name: source_contract_version
        data_type: string
        description: The contract version that the event was written under.

      - name: called_at
        data_type: timestamp
        description: When the call was attempted, in UTC.
        config: *required

      - name: generated_at
        data_type: timestamp
        description: The moment as of which the label was worked out, in UTC.
