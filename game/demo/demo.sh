#!/usr/bin/env bash
# perfd measures a scratch history of Lanternfall and names the culprits, and perfctl then catches
# the last regression itself, and names its function.
#
#   demo.sh FOLDER_OF_PROGRAMS SCRATCH_FOLDER [HOST:PORT]
set -euo pipefail
bin=$(realpath "$1")
scratch=$(realpath -m "$2")
listen=${3:-127.0.0.1:7077}

rm -rf "${scratch:?}"/{game,data,cache}
mkdir -p "$scratch"
"$(dirname "$0")/history.sh" "$bin/lanternfall" "$scratch/game"
cd "$scratch/game"
commits=$(git rev-list --count HEAD)

PERFD_TOKEN=$(od -An -N16 -tx1 /dev/urandom | tr -d ' ')
export PERFD_TOKEN PERFD_CACHE=$scratch/cache
# The history's regressions are large, so a few rounds decide them, however busy the machine is.
exec {announcements}< <(exec "$bin/perfd" serve --repo . --data ../data --listen "$listen" \
  --rounds 2 --solo-rounds 1 --max-rounds 8 2>../perfd.log)
server=$!
trap 'kill "$server" 2>/dev/null' EXIT
if ! read -r announcement <&"$announcements"; then
  cat ../perfd.log >&2
  echo "To use another port: ./dev demo 127.0.0.1:8077" >&2
  exit 2
fi
url=${announcement##* }
printf '\nThe dashboard is at %s\nIt fills as perfd measures %s commits, newest first.\n\n' \
  "$url" "$commits"

ask() {
  curl --silent --show-error --fail --noproxy '*' "$url/api/v1/$1"
}
# Steps that only need a second look, at priority 5, can wait: that goes on behind the rest.
is_busy() {
  local urgent='"priority":(0|10|20),[^{}]*"state":"(queued|running)"'
  [[ $(ask runs) != *'"id"'* || $(ask jobs) =~ $urgent || $(ask status) == *'"reviewing":true'* ||
    $(ask jobs) =~ $urgent ]]
}
while is_busy; do
  [[ $(ask 'jobs?state=failed') == '{"jobs":[]}' ]] || { cat ../perfd.log >&2 && exit 2; }
  now=$(ask status | sed -E 's/.*"waiting":([0-9]+).*/\1/')
  [[ $now == "${before:-0}" ]] || echo "Jobs left: $now"
  before=$now
  sleep 1
done

printf '\nWith nobody watching, perfd has confirmed and bisected these.\n\n$ perfctl alerts\n'
PERFD_URL=$url "$bin/perfctl" alerts

printf '\nOne of the last two commits made the game slower.\n\n$ perfctl gate --base HEAD~2 --save ../report\n'
status=0
"$bin/perfctl" gate --base HEAD~2 --save ../report || status=$?
echo "(exit status $status)"
((status == 1)) || exit 2

printf '\nThe dashboard is still at %s and the repository is %s\n' "$url" "$PWD"
echo "Its admin token is $PERFD_TOKEN"
if [[ -t 0 ]]; then
  echo "Press Enter to stop."
  read -r
else
  echo "With no terminal to wait for, it stops in a minute."
  sleep 60
fi
