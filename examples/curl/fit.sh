#!/bin/sh
# Fits the simulated example data with curl and jq, and writes contrasts.csv and report.html here.
set -eu
url=${EIGMIX_URL:-http://127.0.0.1:8000}
data=$(dirname "$0")/../data

# Prints the answer, or else the service's account of what is wrong.
call() {
  path=$1
  shift
  answer=$(curl --silent --show-error --fail-with-body \
    --header "Authorization: Bearer ${EIGMIX_TOKEN:-}" "$@" "$url$path") ||
    { printf '%s\n' "$answer" >&2; exit 1; }
  printf '%s\n' "$answer"
}

# What an ideal learner believes after one race.
beliefs=$(call /v1/beliefs --header 'Content-Type: application/json' \
  --data '{"races": [{"winner": "BS", "loser": "BC"}]}')
printf '%s' "$beliefs" | jq --compact-output '.spaces.PERM | {entropy, best_pairs}'

fit=$(call /v1/fits \
  --form "table=@$data/trials/simulated-school-a.csv" \
  --form "table=@$data/trials/simulated-school-b.csv" \
  --form "participants=@$data/children.csv" \
  --form "options=<$data/options.json" \
  --form group_by=age)
id=$(printf '%s' "$fit" | jq --raw-output .id)

# With `wait`, the service answers as soon as the fit ends.
while [ "$(printf '%s' "$fit" | jq .finished_at)" = null ]; do
  fit=$(call "/v1/fits/$id?wait=30")
done
if [ "$(printf '%s' "$fit" | jq .result.converged)" != true ]; then
  printf '%s' "$fit" | jq '{state, error, warnings: .result.warnings}' >&2
  exit 1
fi

call "/v1/fits/$id/contrasts.csv" > contrasts.csv
call "/v1/fits/$id/report" > report.html
cat contrasts.csv
