#!/usr/bin/env bash
# fuzz.sh FUZZER FOLDER [SECONDS [READER...]]: fuzzes each reader for that long. FOLDER keeps what
# the fuzzer has learnt, and any input that broke a reader.
set -euo pipefail
fuzzer=$1 folder=$2 seconds=${3:-60}
seeds=$(dirname "$0")/corpus
readers=("${@:4}")
((${#readers[@]} > 0)) || mapfile -t readers < <(ls "$seeds")

for reader in "${readers[@]}"; do
  mkdir -p "$folder/$reader"
  if ! PERFD_READER=$reader "$fuzzer" -max_total_time="$seconds" -max_len=8192 -timeout=10 \
    -dict="$(dirname "$0")/words.dict" -artifact_prefix="$folder/$reader-" \
    "$folder/$reader" "$seeds/$reader" 2>"$folder/$reader.log"; then
    grep -v '^#[0-9]' "$folder/$reader.log" | tail -n 60 >&2
    echo "Once that is fixed, keep the input in $seeds/$reader." >&2
    exit 1
  fi
  echo "$reader: $(tail -n 1 "$folder/$reader.log")"
done
