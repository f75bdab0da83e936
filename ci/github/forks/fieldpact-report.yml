# Can write, so it runs only code that was merged. From the pull request it takes data alone.
name: fieldpact report
on:
  workflow_run:
    workflows: [fieldpact compile]
    types: [completed]

permissions:
  actions: read
  contents: read
  pull-requests: write
  statuses: write

concurrency: fieldpact-report-${{ github.event.workflow_run.head_sha }}

jobs:
  report:
    if: github.event.workflow_run.event == 'pull_request' && github.event.workflow_run.conclusion == 'success'
    runs-on: ubuntu-latest
    env:
      HEAD_SHA: ${{ github.event.workflow_run.head_sha }}
      PROJECT_DIR: .
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - name: Ask GitHub which pull request this is
        id: pull
        env:
          GH_TOKEN: ${{ github.token }}
          HEAD_REPO: ${{ github.event.workflow_run.head_repository.full_name }}
          BASE: ${{ github.event.repository.default_branch }}
        run: |
          number=$(gh api --paginate "repos/$GITHUB_REPOSITORY/pulls?per_page=100" --jq '.[] | select(
            .head.sha == env.HEAD_SHA and .head.repo.full_name == env.HEAD_REPO and .base.ref == env.BASE
          ) | .number')
          if [[ ! $number =~ ^[0-9]+$ ]]; then
            echo "$HEAD_SHA is not the head of exactly one open pull request into $BASE." >&2
            exit 1
          fi
          echo "number=$number" >>"$GITHUB_OUTPUT"
      - uses: actions/download-artifact@v4
        with:
          name: fieldpact-head
          path: ${{ runner.temp }}/download
          run-id: ${{ github.event.workflow_run.id }}
          github-token: ${{ github.token }}
      - name: Find the base, and read the head's files as data
        id: sides
        env:
          PR: ${{ steps.pull.outputs.number }}
        run: |
          git fetch --no-tags --no-recurse-submodules origin "refs/pull/$PR/head"
          base=$(git merge-base HEAD "$HEAD_SHA")
          echo "base=$base" >>"$GITHUB_OUTPUT"
          mkdir "$RUNNER_TEMP/head"
          cp "$RUNNER_TEMP/download/manifest.json" "$RUNNER_TEMP/head/"
          # Only compared with the base's copy, so that an edit of the policy is seen.
          git cat-file blob "$HEAD_SHA:./$PROJECT_DIR/fieldpact.yml" >"$RUNNER_TEMP/head/fieldpact.yml" 2>/dev/null ||
            echo '{}' >"$RUNNER_TEMP/head/fieldpact.yml"
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install dbt-core dbt-duckdb # your adapter
      - uses: OWNER/fieldpact@main
        with:
          base: ${{ steps.sides.outputs.base }}
          project-dir: ${{ env.PROJECT_DIR }}
          head-artifacts: ${{ runner.temp }}/head
          pr: ${{ steps.pull.outputs.number }}
          sha: ${{ env.HEAD_SHA }}
