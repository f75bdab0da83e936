#!/usr/bin/env bash
# The main step of action.yml. Exits as fieldpact does: 0 pass, 1 shut, 2 could not run.
set -euo pipefail

for switch in "comment=$INPUT_COMMENT" "notify=$INPUT_NOTIFY" "cache=$INPUT_CACHE"; do
  if [[ ${switch#*=} != true && ${switch#*=} != false ]]; then
    echo "error: the input ${switch%%=*} must be true or false." >&2
    exit 2
  fi
done
if [[ -z $INPUT_BASE ]]; then
  echo "error: this event has no base branch. Run on pull_request, or set the input base." >&2
  exit 2
fi

bin=$RUNNER_TEMP/fieldpact/venv/bin
report=$RUNNER_TEMP/fieldpact/report.json
export FIELDPACT_CACHE_DIR=$RUNNER_TEMP/fieldpact/cache
mkdir -p "$FIELDPACT_CACHE_DIR"

change=("--git=$INPUT_BASE" "--project-dir=$INPUT_PROJECT_DIR" "--dbt-args=$INPUT_DBT_ARGS")
gate=(diff)
if [[ $INPUT_COMMENT == true ]]; then
  gate=(comment --host=github ${INPUT_PR:+"--pr=$INPUT_PR"} ${INPUT_SHA:+"--sha=$INPUT_SHA"})
  gate+=(${INPUT_NAME:+"--name=$INPUT_NAME"})
fi

# Only the first command compiles. The head is kept in the project, near its fieldpact.yml.
first=(--format=json)
[[ $INPUT_CACHE == true ]] || first+=(--no-cache)
if [[ -n $INPUT_HEAD_ARTIFACTS ]]; then
  head=$INPUT_HEAD_ARTIFACTS
  first+=(-- "$head")
else
  head=$INPUT_PROJECT_DIR/.fieldpact-head
  trap 'rm -rf -- "$head"' EXIT
  first+=("--save-head=$head")
fi

status=0
"$bin/fieldpact" "${gate[@]}" "${change[@]}" "${first[@]}" >"$report" || status=$?
if ((status > 1)); then
  echo "**fieldpact could not run.** The step's log says why." >>"$GITHUB_STEP_SUMMARY"
  exit 2
fi
"$bin/python" -I -c '
import json, sys
report = json.load(sys.stdin.buffer)
for key in "verdict", "fingerprint":
    print(key, report[key] or "", sep="=")
' <"$report" | tee -a "$GITHUB_OUTPUT"

# GitHub drops a summary that is over 1 MiB.
"$bin/fieldpact" "${gate[@]}" "${change[@]}" --format=markdown -- "$head" >"$report" || (($? == 1)) || exit 2
head -c 1000000 "$report" >>"$GITHUB_STEP_SUMMARY"

if [[ $INPUT_NOTIFY == true ]]; then
  "$bin/fieldpact" notify "${change[@]}" "--state=$FIELDPACT_CACHE_DIR/notified.json" \
    "--link=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/pull/$INPUT_PR" -- "$head" >/dev/null ||
    (($? == 1)) || exit 2
fi
exit "$status"
