#!/usr/bin/env bash
# Counts the instructions that one more enemy adds to a tick, and times a tenfold horde.
#
#   update.sh PATH_TO_BENCH_UPDATE
set -euo pipefail
program=$1

instructions_in_100_ticks() {
  valgrind --tool=callgrind --callgrind-out-file=/dev/null --toggle-collect='*counted_ticks*' \
    "$program" "$@" 2>&1 | awk '/Collected/ { print $NF }'
}

for instruction_set in best baseline; do
  few=$(instructions_in_100_ticks 1000 "$instruction_set")
  many=$(instructions_in_100_ticks 10000 "$instruction_set")
  echo "From 1,000 to 10,000 enemies, with the $instruction_set instruction set:" \
    "$(((many - few) / 100 / 9000)) instructions per added enemy per tick"
done
"$program" scaling
