#!/usr/bin/env bash
# Counts the instructions in one frame of a workload, with callgrind, and lists the functions that take the most.
#
#   scripts/count.sh WORKLOAD [N] [OPTIONS]
#
# It builds Jostle alone, unless $BENCH_BIN names a binary. $PEER picks another engine in that binary, $FRAMES is how many
# frames to average (default 4) and $TOP how many functions to list (default 25).
set -euo pipefail
cd "$(dirname "$0")/.."

target=${CARGO_TARGET_DIR:-target}
if [[ -z ${BENCH_BIN:-} ]]; then
    cargo build --quiet --release -p jostle-benches
    BENCH_BIN=$target/release/jostle-benches
fi
frames=${FRAMES:-4}
mkdir -p "$target"
profile=$target/callgrind.out
# A failed check, which exits with 1, does not spoil the count.
valgrind --quiet --tool=callgrind --instr-atstart=no --toggle-collect='*measure::timed*' --callgrind-out-file="$profile" \
    "$BENCH_BIN" "$@" --frames "$frames" ${PEER:+--only "$PEER"} 2> >(grep -v '^|\|^$' >&2) || (($? == 1))
callgrind_annotate --auto=no "$profile" | awk -v frames="$frames" -v top="${TOP:-25}" '
    /^ *[0-9,]+ \(/ && shown++ <= top {
        gsub(",", "", $1)
        count = $1 / frames
        sub(/^[^)]*\) +/, ""); sub(/^\?+:/, ""); sub(/ \[\/.*/, ""); sub(/PROGRAM TOTALS.*/, "instructions a frame")
        printf "%12d  %s\n", count, $0
    }'
