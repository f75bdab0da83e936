name: fieldpact
version: 0.1.0
profile: fieldpact
require-dbt-version: ">=1.10.13"

# A checkout runs under the profile `fieldpact` and builds the reference pipelines.
# A project that installs the package has a profile of its own and sees only the registry.
model-paths: ["{{ 'models' if target.profile_name == 'fieldpact' else 'models/registry' }}"]
seed-paths: ["{{ 'seeds' if target.profile_name == 'fieldpact' else 'not_installed' }}"]
analysis-paths: ["{{ 'analyses' if target.profile_name == 'fieldpact' else 'not_installed' }}"]
macro-paths: [macros]
test-paths: [tests]
clean-targets: [target, dbt_packages]

flags:
  send_anonymous_usage_stats: false

# The made-up data ends here. An installer's registry models see this var too, so there it is empty.
vars:
  fieldpact_as_of: "{{ '2026-06-15 00:00:00' if target.profile_name == 'fieldpact' else '' }}"
