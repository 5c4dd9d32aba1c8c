#!/bin/sh
# Holds a `deterministic` build to examples/scenes/golden/hashes.json. Other arguments, such as --release, go to cargo.
# With --rewrite first, it writes the hashes instead: for when the engine is meant to behave differently.
set -eu
cd "$(dirname "$0")/.."
if [ "${1-}" = --rewrite ]; then
    export JOSTLE_REWRITE_GOLDEN=1
    shift
fi
# The scenes take less time to play unoptimised than the engine takes to optimise. --release is not affected.
exec cargo test --config profile.dev.package.jostle.opt-level=0 --config profile.dev.opt-level=0 \
    -p jostle-scene --no-default-features --features deterministic,levels,voxels --test golden "$@"
