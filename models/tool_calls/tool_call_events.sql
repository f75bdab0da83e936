-- dbt build skips this model when a test on the candidate fails, so the last good table stays.
{{ fieldpact.publish(ref('tool_call_events_candidate')) }}
