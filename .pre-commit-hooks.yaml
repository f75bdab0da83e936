- id: fieldpact-lint
  name: fieldpact lint
  description: Check the data contracts in a dbt project's YAML.
  entry: fieldpact lint
  language: python
  files: \.(ya?ml|sql)$
  # An edit to one file can break a contract in another, so the whole project is checked.
  pass_filenames: false
