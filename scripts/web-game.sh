#!/bin/sh
# Builds the voxel game for the browser into target/web-game, and serves it to this computer.
# Usage: scripts/web-game.sh [PORT]    The default port is 8080, and 0 picks a free one.
# With PROFILE=dev it builds sooner and runs slower.
set -eu
cd "$(dirname "$0")/.."

profile=${PROFILE:-release}
folder=$profile
[ "$profile" != dev ] || folder=debug
target=${CARGO_TARGET_DIR:-target}

scripts/wasm-bindgen.sh
cargo build --package voxel-game --bin voxel-game --target wasm32-unknown-unknown --profile "$profile"
scripts/wasm-bindgen.sh --target web --no-typescript --remove-name-section --out-dir "$target/web-game" \
    "$target/wasm32-unknown-unknown/$folder/voxel-game.wasm"
cp examples/voxel-game/web/index.html "$target/web-game"
exec cargo run --quiet --package voxel-game-web -- "$target/web-game" "${1:-8080}"
