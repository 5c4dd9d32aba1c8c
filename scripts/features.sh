#!/usr/bin/env bash
# Checks that each published crate builds, with no warnings, with each of its features alone. A feature that its
# source never asks about only turns on others, which have their own runs.
set -euo pipefail
cd "$(dirname "$0")/.."

for crate in collision collision/mesh tilemap voxel bindings/scene; do
    for feature in "" $(sed -n '/^\[features\]/,/^\[dep/s/^\([a-z0-9-]*\) = .*/\1/p' "$crate/Cargo.toml"); do
        [[ -z $feature ]] || grep -rqF "feature = \"$feature\"" "$crate/src" || continue
        echo "$crate: ${feature:-no features}"
        cargo clippy --quiet --manifest-path "$crate/Cargo.toml" --no-default-features --features "$feature" -- -D warnings
    done
done
