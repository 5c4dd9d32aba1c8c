#!/usr/bin/env bash
# Times Jostle beside Rapier, Box2D and Box3D, prints the tables, and writes results.jsonl, tables.md and chart.svg.
#
#   scripts/bench.sh default|v3 [WORKLOADS [N] [OPTIONS]]
#
# `default` uses the compiler's default flags, and `v3` uses x86-64-v3 with the peers' 8-lane SIMD. With no workloads it
# runs the main ones, in about half an hour; `games` takes four minutes. Results go to $BENCH_OUT/FLAGS (default
# target/bench/results/FLAGS), and a later run replaces only the rows that it repeats. Builds go to $BENCH_TARGET/FLAGS
# (default target/bench/FLAGS).
set -euo pipefail
cd "$(dirname "$0")/.."

flags=${1:-}
case $flags in
default) features=peers ;;
v3)
    features=peers-avx2
    export RUSTFLAGS="-C target-cpu=x86-64-v3"
    ;;
*)
    echo "usage: scripts/bench.sh default|v3 [WORKLOADS [N] [OPTIONS]]" >&2
    exit 2
    ;;
esac
shift

# The slowest build and the fastest code, for every engine alike.
export CARGO_PROFILE_RELEASE_CODEGEN_UNITS=1 CARGO_PROFILE_RELEASE_PANIC=abort
# Box2D's own release flags.
export CFLAGS="-O3 -DNDEBUG"
export CARGO_TARGET_DIR=${BENCH_TARGET:-target/bench}/$flags
out=${BENCH_OUT:-target/bench/results}/$flags

status=0
bench() {
    cargo run --release -p jostle-benches --features "$features" -- --out "$out" "$@" || status=$?
}

if (($# == 0)); then
    bench games --runs 3
    bench swarm2d,bullets2d,tiles2d,voxel3d,mixed3d,idle2d,rays3d,snapshot --runs 3
    # The other set-ups are slower here than Box2D's default, and take minutes to settle.
    bench horde2d --only jostle,box2d --runs 3
    bench variants --frames 60 --runs 3
    set -- threads --frames 60 --runs 3
fi
# Only the thread runs get the `parallel` feature, so that the rest time the default build.
[[ $1 != threads* ]] || features+=,jostle/parallel
bench "$@"

echo "Results are in $out" >&2
exit "$status"
