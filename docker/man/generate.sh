#!/usr/bin/env bash
# Ends each manual with its commands' own help, and saves the shells' completion scripts.
#
#   generate.sh FOLDER_OF_PROGRAMS OUTPUT_FOLDER
set -euo pipefail
bin=$1
output=$2

manual() {
  local program=$1 command
  shift
  cat "$(dirname "$0")/$program.1"
  echo .SH COMMANDS
  for command in "$@"; do
    printf '.SS %s\n.nf\n' "$command"
    "$bin/$program" "$command" --help | sed -e "s|$bin/||" -e 's/\\/\\e/g; s/-/\\-/g; s/^/\\\&/'
    echo .fi
  done
}

mapfile -t commands < <("$bin/perfctl" complete -- "")
manual perfctl "${commands[@]}" | gzip -9n >"$output/perfctl.1.gz"
manual perfd serve backup restore | gzip -9n >"$output/perfd.1.gz"
"$bin/perfctl" completion bash >"$output/perfctl"
"$bin/perfctl" completion zsh >"$output/_perfctl"
"$bin/perfctl" completion fish >"$output/perfctl.fish"
