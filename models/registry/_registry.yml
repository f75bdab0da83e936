version: 2

models:
  - name: data_field_contracts
    description: One row for each documented column of a contracted dataset, at each contract version.
    columns:
      - &dataset_name {name: dataset_name, description: "`model`, `model.v2` or `source.table`."}
      - {name: field_name, description: The column's name.}
      - &contract_version {name: contract_version, description: "The dataset's contract version, as text."}
      - {name: data_type, description: The type declared in the YAML.}
      - {name: nullable, description: "False if the column is required, in the key, or constrained to be not null."}
      - {name: semantic_owner, description: "The column's semantic owners, or else the dataset's."}
      - {name: meaning, description: The column's description.}
      - {name: positive_examples, description: A JSON list.}
      - {name: negative_examples, description: A JSON list.}
      - {name: allowed_values, description: A JSON list.}
      - {name: freshness_sla_minutes, description: The dataset's freshness SLA.}
      - {name: deprecated, description: Whether the column is due for removal.}
      - {name: replacement_field, description: "A column name, or a JSON object of purpose to column."}
      - {name: updated_at, description: The build that first wrote the row as it now reads.}
      - &is_current {name: is_current, description: False for a row that the YAML no longer has.}
      - &format_version {name: format_version, description: The version of this table's layout.}
      - &row_id {name: row_id, description: A hash that identifies the row from build to build.}
      - &stamp_id {name: stamp_id, description: A hash of the values that the row's timestamp follows.}

  - name: data_contract_consumers
    description: One row for each field that an exposure reads, at each contract version.
    columns:
      - *dataset_name
      - {name: field_name, description: Null if the exposure lists no fields of this dataset.}
      - {name: consumer_name, description: The exposure's name.}
      - {name: consumer_type, description: "The exposure's `kind`, or else its dbt `type`."}
      - {name: owner, description: "The name of the exposure's owner, or else the email address."}
      - {name: criticality, description: "low, medium or high."}
      - {name: usage_note, description: How the consumer uses the data.}
      - *contract_version
      - {name: created_at, description: The build that first saw this consumer read this field.}
      - *is_current
      - *format_version
      - *row_id
      - *stamp_id

  - name: data_quality_rules
    description: One row for each contract rule and each fieldpact test, at each contract version.
    columns:
      - {name: rule_name, description: "The test's name, or the column and kind of a contract rule."}
      - *dataset_name
      - {name: severity, description: error or warn. Null if no test runs the rule.}
      - {name: rule_sql, description: "A query that returns rows when the rule is broken, or null where none is known yet."}
      - {name: owner, description: "The semantic owner, or else the producer."}
      - {name: run_frequency, description: "`every build` or `never`."}
      - {name: enabled, description: False for a rule that the contract declares and no test runs.}
      - *contract_version
      - {name: created_at, description: The build that first saw this rule.}
      - *is_current
      - *format_version
      - *row_id
      - *stamp_id
