# Each case is a test on `things`, and what it finds: "failing rows | sample key | detail".
# `where` narrows the table to the awkward shapes: no row, only NULLs, one value, one day.
traces_to:
  orphans:
    arguments: {column_name: order, to: "ref('parents')", field: id, to_condition: good}
    finds: ["2 | id=4 | has no parent row in parents", "1 | id=3 | its parent row in parents does not meet: good"]
  only_some_must_trace:
    arguments: {column_name: order, to: "ref('parents')", field: id, to_condition: good, from_condition: id < 3}
  two_columns:
    arguments: {columns: [order, Team Name], to: "ref('parents')", field: [id, Team Name]}
    where: id < 4
    finds: ["1 | id=2 | has no parent row"]
  trace_nothing: {arguments: {column_name: order, to: "ref('parents')", field: id}, where: id < 0}
  trace_nulls:
    arguments: {column_name: order, to: "ref('parents')", field: id}
    where: id = 5
    finds: ["1 | id=5 | has no parent row"]
  trace_a_constant: {arguments: {column_name: order, to: "ref('parents')", field: id}, where: id < 3}

outside_windows:
  overlapping_windows_count_once:
    arguments: &windows {windows: "ref('parents')", starts: began, ends: end, match: Team Name}
    finds: ["1 | id=5 | seen_at is null", "2 | id=1 | falls in a window of parents"]
  a_window_ends_before_its_end: {arguments: {<<: *windows, condition: id = 3}}
  any_window:
    arguments: {windows: "ref('parents')", starts: began, ends: end}
    where: id < 3
    finds: ["2 | id=1 | falls in a window"]
  windows_of_nothing: {arguments: *windows, where: id < 0}
  windows_of_nulls: {arguments: *windows, where: id = 5, finds: ["1 | id=5 | seen_at is null"]}

is_fresh:
  at_the_sla: {arguments: {}}
  past_the_sla:
    arguments: {sla: 59 minutes}
    finds: ["1 |  | the newest row is 60 minutes old, and the SLA is 59 minutes"]
  the_future_does_not_count:
    arguments: {}
    where: id in (1, 2, 4)
    finds: ["1 |  | the newest row is 240 minutes old"]
  fresh_nothing: {arguments: {}, where: id < 0, finds: ["1 |  | too little data"]}
  fresh_nulls: {arguments: {}, where: id = 5, finds: ["1 |  | too little data"]}
  fresh_reserved_name: {model: parents, arguments: {time_field: end, sla: 1 day}}

allowed_transitions:
  a_log_skips_no_step:
    arguments: &log {column_name: state, key: Team Name, order_by: id}
    finds: ["1 | Team Name=a | went from 'new' to 'sent'", "1 | Team Name=b | went from 'new' to null"]
  own_list:
    arguments: {<<: *log, column_name: order, transitions: [{from: 1, to: 2}]}
    finds: ["1 | Team Name=b | went from '1' to an unlisted value", "1 | Team Name=b | went from an unlisted value to null"]
  log_of_nothing: {arguments: *log, where: id < 0}
  log_of_nulls: {arguments: *log, where: id = 5}
  log_of_a_constant: {arguments: *log, where: "state = 'new'"}
  remember_nothing: {arguments: {column_name: state}, where: id < 0}
  remember_nulls: {arguments: {column_name: state}, where: id = 5}

append_only:
  keep_nothing: {arguments: {}, where: id < 0}
  keep_nulls: {arguments: {columns: [order, state]}, where: id = 5}
  keep_a_constant: {arguments: {key: Team Name}, where: id < 3}
