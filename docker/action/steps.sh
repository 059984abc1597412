#!/usr/bin/env bash
# The steps of action.yml. Inputs come as variables, so that none is ever read as shell code.
set -euo pipefail
source=$(realpath "$(dirname "$0")/../..")

# With a perfctl at hand there is no key, and nothing is installed.
version() {
  ! command -v perfctl >/dev/null || return 0
  local sum
  sum=$(cd "$source" && find /etc/os-release CMakeLists.txt docker game perfctl perfd schemas web \
    -xtype f -print0 | sort -z | xargs -0 cat | sha256sum)
  echo "key=perfd-$(uname -m)-${sum:0:16}" >>"$GITHUB_OUTPUT"
}

install() {
  local cache=$RUNNER_TEMP/perfd-package as_root=()
  if [[ ! -d $cache ]]; then
    "$source/dev" package
    mkdir "$cache"
    cp "$source"/build/perfd_*.deb "$cache"
  fi
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" apt-get install -qq -y "$cache"/*.deb
}

# Ends well whatever the verdict, so that the report is kept and published first.
gate() {
  local report status=0 verdict=error
  report=$(mktemp -d "$RUNNER_TEMP/perfd-report-XXXXXX")
  if [[ -z $BASE && -n ${GITHUB_BASE_REF:-} ]]; then
    BASE=$(git merge-base "origin/$GITHUB_BASE_REF" HEAD) ||
      { echo "::error::perfd needs the base: check out with fetch-depth: 0" && exit 2; }
  fi
  perfctl gate --base="${BASE:-HEAD^}" --suite="$SUITE" --inconclusive="$INCONCLUSIVE" \
    ${ACCEPT:+"--accept=$ACCEPT"} --save "$report" || status=$?
  if [[ -e $report/report.md ]]; then
    verdict=$(sed -En '1s/^### perfd: ([a-z]+).*/\1/p' "$report/report.md")
    cat "$report/report.md" >>"$GITHUB_STEP_SUMMARY"
  fi
  [[ $verdict != inconclusive ]] ||
    echo "::warning::perfd could not tell whether this change is inside its budgets"
  printf 'status=%s\nverdict=%s\nreport=%s\n' "$status" "$verdict" "$report" >>"$GITHUB_OUTPUT"
}

# A fork's token cannot write, and that must not fail its pull request.
publish() {
  perfctl publish "${REPORT:?}" --context="$NAME" --inconclusive="$INCONCLUSIVE" \
    --link="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID" ||
    echo "::warning::perfd could not post its verdict; the job's summary has it"
}

"$1"
