# Made-up stand-ins for the producer's tables. In a real project these would be sources.
seeds:
  - name: raw_tool_calls
    description: One row per attempted call, with the flags as the producer wrote them.
    config:
      column_types:
        event_id: bigint
        user_request_id: bigint
        request_valid: boolean
        dispatch_accepted: boolean
        provider_success: boolean
        result_usable: boolean
        user_resolved: boolean
        latency_ms: integer
        created_at: timestamp
        finalized_at: timestamp

  - name: raw_provider_responses
    description: >
      What the provider sent back, before anyone judged it. Append-only. A call that got no
      answer has no row, and the first two days are past their retention.
    config:
      column_types: {event_id: bigint, http_status: integer, results: integer}
    data_tests:
      - fieldpact.append_only:
          name: raw_responses_are_append_only
          arguments: {key: event_id}

  - name: raw_user_requests
    description: One row per question that a user asked.
    config:
      column_types: {user_request_id: bigint}

  - name: raw_user_feedback
    description: What the user did after a call, where that is known.
    config:
      column_types: {event_id: bigint}

  - name: raw_provider_outages
    description: Windows in which a provider was down, from started_at up to but not ended_at.
    config:
      column_types: {started_at: timestamp, ended_at: timestamp}

  - name: raw_polluted_windows
    description: >
      Windows in which the producer's flags meant something else, from started_at up to but not
      ended_at. Add a row to have those calls replayed from raw_provider_responses.
    config:
      column_types: {started_at: timestamp, ended_at: timestamp}

  - name: raw_tools
    description: One row per tool, and whether an empty result from it answers the user.
    config:
      column_types: {empty_is_success: boolean}
