# Tests on over_time_events.sql, as of 2030-01-31 12:00. `finds` has the start of each failure's
# "sample key or value | detail"; without it the test must pass. `where` is dbt's config.
rate_jump_explained:
  unexplained_rise:
    arguments: &rise
      condition: n < case when d <= 2 then 192 else 164 end
      explained_by: [{condition: n >= case when d <= 2 then 166 else 164 end, direction: falls}]
    finds:
      - >-
        | the rate of n < case when d <= 2 then 192 else 164 end went from 82.0% on 2030-01-28 to 96.0% on 2030-01-29,
        and n >= case when d <= 2 then 166 else 164 end explains only 1.0 of those 14.0 points
  only_falls_asked: {arguments: {<<: *rise, direction: falls}}
  explained_both_ways:
    arguments:
      condition: d <> 3 or n < 100
      explained_by: [{condition: n < 5, direction: rises}, {condition: d = 3 and n >= 100, direction: falls}]
  explanation_moves_the_wrong_way:
    arguments: {condition: d > 3 or n < 100, direction: falls, explained_by: [{condition: d > 3, direction: rises}]}
    finds: ["| the rate of d > 3 or n < 100 went from 100.0% on 2030-01-27 to 50.0% on 2030-01-28"]
  jump_across_a_gap:
    arguments: *rise
    where: d <> 3
    finds:
      - "| the rate of n < case when d <= 2 then 192 else 164 end went from 82.0% on 2030-01-27 to"
      - "| too little data: 1 of the last 8 days had fewer than 30 rows, most recently 2030-01-28 with 0"
  jump_on_the_running_day:
    arguments: {condition: d = 0 or dice < 50, explained_by: [{condition: blank = 'x', direction: falls}]}
    finds: ["| the rate of d = 0 or dice < 50 went from"]
  jump_empty: {arguments: *rise, where: 1 = 0, finds: ["| too little data: 8 of the last 8 days"]}
  jump_one_day: {arguments: *rise, where: d = 1, finds: ["| too little data: 7 of the last 8 days"]}
  jump_all_null: {arguments: {condition: blank = 'x', explained_by: [{condition: blank = 'y', direction: falls}]}}
  jump_constant: {arguments: {condition: constant = 'same', explained_by: [{condition: constant = 'same', direction: rises}]}}
  jump_quoted_names:
    arguments:
      condition: "{{ adapter.quote('Price Unit') }} = 'fen'"
      explained_by: [{condition: "{{ adapter.quote('group') }} = 'maps'", direction: rises}]
      time_field: Event Time
    finds: ["| the rate of \"Price Unit\" = 'fen' went from 0.0% on 2030-01-29 to 100.0% on 2030-01-30"]

ratio_steady:
  noise_in_small_groups: {arguments: {condition: dice < 50, group_by: group, max_change: 0.02, days: 20}}
  mornings_differ: {arguments: {condition: n < 100, group_by: [constant, blank]}}
  exactly_at_the_limit: {arguments: {condition: d > 1 or n < 140, max_change: 0.3}}
  null_group_moves:
    arguments: {condition: "mod(n, 4) = 3 and d <= 1", group_by: group, time_field: created_on}
    finds: ["group is null | the rate of mod(n, 4) = 3 and d <= 1 went from 0.0% on 2030-01-29 to 100.0% on 2030-01-30"]
  one_group_ends_and_one_begins:
    arguments: {condition: blank = 'x', group_by: group}
    where: not (mod(n, 4) = 0 and d <= 2) and not (mod(n, 4) = 1 and d > 3)
    finds: ["group=search | too little data: 2 of the last 8 days had fewer than 30 rows, most recently 2030-01-30 with 0"]
  ratio_empty: {arguments: {condition: n > 0, group_by: group}, where: 1 = 0, finds: ["| too little data"]}
  ratio_one_day: {arguments: {condition: n > 0, group_by: constant}, where: d = 1, finds: ["constant=same | too little data: 7 of"]}
  ratio_all_null: {arguments: {condition: blank = 'x', group_by: blank}}
  ratio_constant: {arguments: {condition: constant = 'same', group_by: constant}}
  ratio_quoted_names:
    arguments: {condition: n < 100, group_by: Price Unit, time_field: Event Time}
    finds: ["Price Unit=yuan | too little data: 1 of the last 8 days"]

min_count_per_day:
  whole_days_only: {arguments: {at_least: 50, group_by: [group, blank, constant]}}
  days_are_utc:
    arguments: {at_least: 200, time_field: zoned_at}
    where: d <> 2
    finds: ["| 1 of the last 7 days had fewer than 200 rows, most recently 2030-01-29; the lowest count was 0"]
  dates_are_days:
    arguments: {at_least: 200, time_field: created_on, condition: "d not in (7, 8) or n > 0"}
    finds: ["| 1 of the last 7 days had fewer than 200 rows where d not in (7, 8) or n > 0, most recently 2030-01-24; the lowest count was 199"]
  frequent_group_dries_up:
    arguments: {at_least: 30, group_by: group, min_daily_rows: 40}
    where: not (mod(n, 4) = 3 and d <= 7) and not (mod(n, 4) = 1 and n > 20)
    finds: ["group is null | 7 of the last 7 days had fewer than 30 rows"]
  no_frequent_group:
    arguments: {at_least: 1, group_by: group, min_daily_rows: 51}
    finds: ["| too little data: no group averages 51 rows a day"]
  count_empty: {arguments: {at_least: 1, group_by: group}, where: 1 = 0, finds: ["| 7 of the last 7 days"]}
  count_one_day: {arguments: {at_least: 1}, where: d = 1, finds: ["| 6 of the last 7 days"]}
  count_all_null: {arguments: {at_least: 1, group_by: blank, time_field: never_at}, finds: ["| 7 of the last 7 days"]}
  count_constant: {arguments: {at_least: 201, group_by: constant}, finds: ["constant=same | 7 of the last 7 days"]}
  count_quoted_names:
    arguments: {at_least: 1, group_by: Price Unit, time_field: Event Time}
    finds: ["Price Unit=fen | 6 of the last 7 days", "Price Unit=yuan | 1 of the last 7 days"]

matches_distribution:
  small_fair_sample: {arguments: {column_name: group, to: ref('events'), max_distance: 0.01}, where: dice = 7}
  sample_lacks_nulls:
    arguments: {column_name: group, to: ref('events')}
    where: mod(n, 4) <> 3
    finds: ["null | the sample is 25.0 points from its population, and may be 10.0; most of all, this value is 0.0% of the sample and 25.0% of"]
  population_is_filtered:
    arguments: {column_name: gains_value, to: ref('events'), field: loses_value, to_condition: d = 1}
    where: d = 5
  nan_is_one_value: {arguments: {column_name: with_nan, to: ref('events')}, where: d = 1}
  ordered_fair: {arguments: {column_name: id, to: ref('events'), ordered: true}, where: n = 100 or n = 7}
  ordered_shifted:
    arguments: {column_name: id, to: ref('events'), ordered: true}
    where: id < 2200
    finds: ["2199 | the sample is 50.0 points"]
  too_many_values: {arguments: {column_name: id, to: ref('events')}, where: d = 1, finds: ["| too little data for so many"]}
  nulls_against_constant:
    arguments: {column_name: blank, to: ref('events'), field: constant}
    finds: ["null | the sample is 100.0 points"]
  sample_empty:
    arguments: {column_name: group, to: ref('events')}
    where: 1 = 0
    finds: ["| too little data: the sample has 0 rows and the population 4400"]
  sample_all_null: {arguments: {column_name: blank, to: ref('events')}, where: n < 10}
  sample_constant: {arguments: {column_name: constant, to: ref('events'), ordered: true}, where: n < 10}
  sample_one_day_with_a_quoted_name:
    arguments: {column_name: Price Unit, to: ref('events'), field: Price Unit}
    where: d = 1
    finds: ["fen | the sample is 90.9 points"]

no_profile_drift:
  date_gains_a_time:
    arguments: {column_name: gains_time, checks: [shapes]}
    finds:
      - "2030-01-30 12:00:00 | shapes: 100.0% of values on 2030-01-30 have a new shape"
      - "2030-01-31 12:00:00 | shapes: 100.0% of values on 2030-01-31 have a new shape"
  stray_row_is_no_precedent:
    arguments: {column_name: gains_time_today}
    finds: ["2030-01-31 12:00:00 | lengths: 100.0%", "2030-01-31 12:00:00 | shapes: 100.0%"]
  padding_is_lost:
    arguments: {column_name: loses_padding, time_field: created_on}
    where: d > 0
    finds: ["100 | lengths: 100.0%", "100 | shapes: 100.0%"]
  new_value:
    arguments: {column_name: gains_value}
    finds: ["HELD | values: 5.0% of values on 2030-01-30 are new"]
  new_value_is_tolerated: {arguments: {column_name: gains_value, max_new_share: 0.1}}
  lost_value:
    arguments: {column_name: loses_value}
    finds: ["HELD | values: a value that came every day is missing on 2030-01-30"]
  more_nulls:
    arguments: {column_name: gains_nulls}
    finds: ["| nulls: 30.0% of rows are null on 2030-01-30, against 5.0% before"]
  ids_are_no_set:
    arguments: {column_name: id, checks: values}
    finds: ["| values: the column has no steady set"]
  one_stray_value: {arguments: {column_name: stray_value}}
  dates_move_on: {arguments: {column_name: date_text}}
  months_move_on: {arguments: {column_name: month_text}}
  ids_gain_a_digit: {arguments: {column_name: growing_id}}
  hashes_differ: {arguments: {column_name: digest, days: 7}}
  free_text: {arguments: {column_name: prose, days: 7}}
  reserved_name: {arguments: {column_name: group}}
  drift_quoted_names:
    arguments: {column_name: Price Unit, time_field: Event Time, checks: lengths}
    where: d > 0
    finds: ["fen | lengths: 100.0% of values on 2030-01-30"]
  drift_constant: {arguments: {column_name: constant}}
  drift_all_null: {arguments: {column_name: blank}, finds: ["| too little data: the 14 days before 2030-01-30"]}
  drift_empty: {arguments: {column_name: constant}, where: 1 = 0, finds: ["| too little data"]}
  drift_one_day: {arguments: {column_name: constant}, where: d = 1, finds: ["| too little data"]}
  drift_day_missing: {arguments: {column_name: constant}, where: d <> 1, finds: ["| too little data: 2030-01-30 needs 30 values"]}

# A day back from as_of holds the last 97 rows of day 1 and the first 103 of day 0.
not_correlated:
  window_of_zoneless_times:
    arguments: {column_a: n, column_b: d, max_correlation: 0.5, days: 1}
    finds: &in_window ["| correlation is 0.8656 in the last 1 day(s)"]
  window_of_zoned_times:
    arguments: {column_a: n, column_b: d, max_correlation: 0.5, days: 1, time_field: zoned_at}
    finds: *in_window
