-- What the replay did to the labels of the polluted windows. `label_as_logged` is the label that
-- the producer's own flags would have given.
with compared as (
    select
        events.outcome_source,
        case
            when labels.label_reason = 'provider_outage' then 'exclude'
            when reactions.feedback in ('tool_not_applicable', 'empty_unhelpful_result') then 'negative'
            when logged.result_usable and reactions.feedback in ('accepted', 'copied', 'no_followup')
                then 'positive'
            else 'exclude'
        end as label_as_logged,
        labels.label_for_rerank as label_now
    from {{ ref('rerank_training_labels') }} as labels
    inner join {{ ref('tool_call_events') }} as events
        on labels.event_id = events.event_id
    inner join {{ ref('stg_tool_calls') }} as logged
        on labels.event_id = logged.event_id
    left join {{ ref('raw_user_feedback') }} as reactions
        on labels.event_id = reactions.event_id
    where events.outcome_source <> 'producer'
)

select
    outcome_source,
    label_as_logged,
    label_now,
    label_as_logged <> label_now as flipped,
    count(*) as labels
from compared
group by outcome_source, label_as_logged, label_now
order by outcome_source, label_as_logged, label_now
