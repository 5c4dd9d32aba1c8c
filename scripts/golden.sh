#!/bin/sh
# Holds a `deterministic` build to examples/scenes/golden/hashes.json. Other arguments, such as --release, go to cargo.
# With --rewrite first, it writes the hashes instead: for when the engine is meant to behave differently.
set -eu
cd "$(dirname "$0")/.."
if [ "${1-}" = --rewrite ]; then
    export JOSTLE_REWRITE_GOLDEN=1
    shift
fi
exec cargo test -p jostle-scene --no-default-features --features deterministic,levels,voxels --test golden "$@"
