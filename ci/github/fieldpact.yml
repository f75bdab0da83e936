# The gate, for pull requests from branches of this repository.
name: fieldpact
on: pull_request

permissions:
  contents: read
  pull-requests: write
  statuses: write

concurrency:
  group: fieldpact-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  gate:
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install dbt-core dbt-duckdb # your adapter
      - uses: OWNER/fieldpact@main
