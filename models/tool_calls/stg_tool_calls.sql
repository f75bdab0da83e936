select
    event_id,
    trace_id,
    user_request_id,
    tool_name,
    provider,
    request_valid,
    dispatch_accepted,
    provider_success,
    result_usable,
    user_resolved,
    dispatch_state,
    -- dbt-spark's session mode loads a seed's empty text as 'None'.
    nullif(provider_status, 'None') as provider_status,
    nullif(provider_error_code, 'None') as provider_error_code,
    -- Producers spell a timeout in two ways. Every rule below knows only one.
    case when error_type = 'provider_timeout' then 'timeout' else nullif(error_type, 'None') end as error_type,
    latency_ms,
    created_at,
    finalized_at,
    contract_version
from {{ ref('raw_tool_calls') }}
