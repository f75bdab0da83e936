{{ fieldpact.keys_in_windows(
    ref('tool_call_events'), key='event_id', time_field='created_at',
    windows=ref('raw_provider_outages'), starts='started_at', ends='ended_at', match='provider'
) }}
