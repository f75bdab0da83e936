# Each case is a model: `columns` (name: type), `rows`, its contract and one test (by default
# contract_holds). `fails` lists [column, rule, rows, sample key]; `says` is part of the output.
# Windows end at 2030-01-31 00:00.

healthy_contract:
  columns: {id: int, state: text, ok: boolean, code: text}
  rows: [[1, done, true, "007"], [2, timeout, false, "123"], [3, timeout, null, null], [4, null, true, "000"]]
  contract: {key: id, rules: [{when: ok, then: code is not null}]}
  fields:
    id: {required: true}
    state: {allowed_values: [done, timeout]}
    code: {pattern: '\d{3}'}
    ok:
      positive_examples: [{case: finished, when: "state = 'done'"}]
      negative_examples: [{case: timed out, when: "state = 'timeout'"}, {case: prose alone}]

examples:
  columns: {id: int, state: text, ok: boolean}
  rows: [[1, done, true], [2, done, null], [3, done, false], [4, timeout, true], [5, timeout, null], [6, null, true]]
  contract: {key: [id], version: 2.10.0, owners: {semantic: ["@a/data", "@a/ml"]}}
  fields:
    ok:
      positive_examples: [{case: finished, when: "state = 'done' -- a comment"}]
      negative_examples: [{case: it's timed out, when: "state = 'timeout' or id = 99"}]
  fails: [[ok, positive_example, 2, id=2], [ok, negative_example, 1, id=4]]
  says: >-
    examples.ok: 1 row breaks negative_example "it's timed out". Sample key: id=4. Value: true.
    Owner: @a/data, @a/ml. Contract 2.10.0.

dataset_rules:
  columns: {id: int, low: int, high: int}
  rows: [[1, 1, 2], [2, 3, 2], [3, null, 2], [4, 0, null]]
  contract:
    key: id
    rules: [{name: in order, when: low is not null, then: low <= high}, {then: id < 4}]
  fails: [["low, high", implies, 2, id=2], [id, implies, 1, id=4]]
  says: '2 rows break implies "in order"'

example_values:
  columns: {id: int, label: text, due: date}
  rows: [[1, "no", 2030-01-01], [2, null, 2030-01-02], [3, "no", null]]
  contract: {key: id}
  fields:
    label:
      positive_examples: [{when: id < 3, value: "no"}, {when: id > 1, value: null}]
    due:
      allowed_values: [2030-01-01]
      negative_examples: [{when: id > 0, value: null}]
  fails:
    - [label, positive_example, 1, id=2]
    - [label, positive_example, 1, id=3]
    - [due, allowed_values, 1, id=2]
    - [due, negative_example, 1, id=3]

null_in_allowed_values:
  columns: {id: int, v: text}
  rows: [[1, "it's"], [2, 'a\b'], [3, null], [4, 成功], [5, other]]
  contract: {key: id}
  fields: {v: {allowed_values: ["it's", 'a\b', 成功, null]}}
  fails: [[v, allowed_values, 1, id=5]]
  says: "Sample key: id=5. Value: other."

pattern_covers_the_whole_value:
  columns: {id: int, v: text}
  rows: [[1, ab], [2, "12"], [3, ab12], [4, "12\n"], [5, ""], [6, null]]
  contract: {key: id}
  fields: {v: {pattern: 'ab|\d+'}}
  fails: [[v, pattern, 3, id=3]]

composite_key:
  columns: {shop: text, n: int}
  rows: [[a, 1], [a, 2], [b, 1], [b, 1], [c, null], [c, null]]
  contract: {key: [shop, n]}
  fails: [["shop, n", key_unique, 2, "shop=b, n=1"], ["shop, n", key_present, 2, "shop=c, n=null"]]

awkward_names:
  columns: {order: int, Unit Price: int, group: text}
  rows: [[1, 5, a], [2, null, b]]
  contract: {key: order}
  fields: {Unit Price: {required: true}, group: {allowed_values: [a]}}
  fails: [[Unit Price, required, 1, order=2], [group, allowed_values, 1, order=2]]

all_null_and_no_key:
  columns: {v: text}
  rows: [[null], [null]]
  fields: {v: {required: true, allowed_values: [a], pattern: a}}
  fails: [[v, required, 2, null]]

empty_table:
  columns: {id: int}
  rows: []
  contract: {key: id}

constant_column:
  columns: {id: int, v: text}
  rows: [[1, a], [1, a], [1, a]]
  contract: {key: id}
  fields: {v: {required: true, allowed_values: [a], pattern: a}}
  fails: [[id, key_unique, 3, id=1]]

one_day:
  columns: {id: int, day: date}
  rows: [[1, 2030-01-30], [2, 2030-01-30]]
  contract: {key: [day, id], time_field: day}
  fields: {day: {allowed_values: [2030-01-30], pattern: '2030-\d\d-\d\d'}}

where_config:
  columns: {id: int, v: int}
  rows: [[1, null], [1, null], [2, null]]
  contract: {key: id}
  fields: {v: {required: true}}
  config: {where: id > 1}
  fails: [[v, required, 1, id=2]]

threshold_counts_rows:
  columns: {v: int}
  rows: [[null], [null], [null]]
  fields: {v: {required: true}}
  config: {error_if: "> 3", warn_if: "> 2"}
  status: warn
  fails: [[v, required, 3, null]]

ephemeral_model:
  materialized: ephemeral
  columns: {id: int}
  rows: [[1], [1]]
  contract: {key: id}
  fails: [[id, key_unique, 2, id=1]]

implies_holds:
  columns: {error: text, ok: boolean}
  rows: [[timeout, false], [null, true], [other, null]]
  test: {implies: {when: "error = 'timeout'", then: ok = false}}

implies_fails_on_false_and_null:
  columns: {id: int, error: text, ok: boolean}
  rows: [[1, timeout, false], [2, timeout, null], [3, timeout, true], [4, null, true]]
  contract: {key: id}
  test: {implies: {when: "error = 'timeout'", then: ok = false}}
  config: {severity: warn}
  status: warn
  fails: [[ok, implies, 2, id=2]]

implies_on_a_quoted_name:
  columns: {id: int, Unit Price: int}
  rows: [[1, 5], [2, -1]]
  contract: {key: id}
  test: {implies: {when: id > 0, then: "{{ adapter.quote('Unit Price') }} > 0"}}
  fails: [[Unit Price, implies, 1, id=2]]
  says: "Sample key: id=2. Value: -1."

implies_on_an_empty_table:
  columns: &pair {a: int, b: int}
  rows: []
  test: {implies: {when: a is null, then: b > 0}}

implies_on_all_nulls:
  columns: *pair
  rows: [[null, null], [null, null]]
  test: {implies: {when: a is null, then: b > 0}}
  fails: [[b, implies, 2, null]]

implies_on_a_constant_in_one_day:
  columns: {day: date, b: int}
  rows: [[2030-01-30, 0], [2030-01-30, 0]]
  contract: {time_field: day}
  test: {implies: {when: "day = date '2030-01-30'", then: b > 0}}
  fails: [[b, implies, 2, null]]

independent_flags:
  columns: &flags {a: boolean, b: boolean}
  rows: [[true, true], [true, false], [false, true], [false, false]]
  test: &correlation {not_correlated: {column_a: a, column_b: b, max_correlation: 0.98, min_rows: 4}}

copied_flags:
  columns: *flags
  rows: [[true, true], [true, true], [false, false], [false, false], [true, null]]
  test: *correlation
  fails: &correlated [["a, b", not_correlated, 4, null]]
  says: correlation is 1.0000, and must stay below 0.98

mirrored_numbers:
  columns: {a: int, b: int}
  rows: [[1, -3], [2, -6], [3, -9], [7, -21]]
  test: {not_correlated: {column_a: a, column_b: b, max_correlation: 1, min_rows: 4}}
  fails: *correlated
  says: correlation is -1.0000

both_constant:
  columns: *flags
  rows: [[true, true], [true, true], [true, true], [true, true]]
  test: *correlation
  fails: *correlated
  says: both columns are constant

one_constant_and_one_free:
  columns: *flags
  rows: [[true, true], [true, false], [true, true], [true, false]]
  test: *correlation

one_constant_and_one_close:
  columns: *flags
  rows: [[true, true], [true, true], [true, true], [true, false]]
  test: {not_correlated: {column_a: a, column_b: b, max_correlation: 0.7, min_rows: 4}}
  fails: *correlated
  says: one column is constant

no_pairs:
  columns: *flags
  rows: [[null, null]]
  test: {not_correlated: {column_a: a, column_b: b, max_correlation: 0.98}}
  fails: [["a, b", not_correlated, 0, null]]
  says: "too little data: needs 30 rows"

no_rows_to_correlate:
  columns: *flags
  rows: []
  test: *correlation
  fails: [["a, b", not_correlated, 0, null]]
  says: "too little data: needs 4 rows"

one_day_of_awkward_names:
  columns: {order: int, Unit Price: int, end: date}
  rows: [[1, 2, 2030-01-30], [2, 4, 2030-01-30], [3, 6, 2030-01-30]]
  test: {not_correlated: {column_a: order, column_b: Unit Price, max_correlation: 0.9, days: 7, time_field: end, min_rows: 3}}
  fails: [["order, Unit Price", not_correlated, 3, null]]
  says: correlation is 1.0000 in the last 7 day(s)

only_the_window_counts:
  columns: {a: boolean, b: boolean, at: timestamp}
  rows:
    - [true, false, "2030-01-24 00:00:00"]
    - [true, true, "2030-01-24 00:00:01"]
    - [false, false, "2030-01-31 00:00:00"]
    - [false, true, "2030-01-31 00:00:01"]
  contract: {time_field: at}
  test: {not_correlated: {column_a: a, column_b: b, max_correlation: 0.98, days: 7, min_rows: 2}}
  fails: [["a, b", not_correlated, 2, null]]
  says: correlation is 1.0000 in the last 7 day(s)
