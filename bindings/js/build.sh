#!/bin/sh
# Builds the package into dist/, first installing whatever it lacks.
set -eu
cd "$(dirname "$0")"
root=$(cd ../.. && pwd)

if ! cmp -s package-lock.json node_modules/.installed; then
    npm ci --include=dev --loglevel=error
    cp package-lock.json node_modules/.installed
fi
"$root/scripts/wasm-bindgen.sh"

# Optimising for size inlines not even a vector's operators, which halves the speed and saves 2%. A small threshold
# brings those back. The paths are remapped because panic messages name source files.
flags=$(printf '%s\037' -Ctarget-feature=+simd128 -Cllvm-args=-inline-threshold=45 \
    "--remap-path-prefix=$root=" "--remap-path-prefix=${CARGO_HOME:-$HOME/.cargo}/registry/src=")
CARGO_ENCODED_RUSTFLAGS=${flags%?} cargo build --profile wasm --target wasm32-unknown-unknown \
    -p jostle-js-2d -p jostle-js-3d -p jostle-js-levels

rm -rf dist
mkdir -p dist/wasm
for module in jostle_2d jostle_3d jostle_levels; do
    "$root/scripts/wasm-bindgen.sh" --target web --omit-default-module-path --remove-name-section \
        --remove-producers-section --out-dir src/wasm "${CARGO_TARGET_DIR:-$root/target}/wasm32-unknown-unknown/wasm/$module.wasm"
    cp "src/wasm/$module.js" dist/wasm/
    mv "src/wasm/${module}_bg.wasm" "dist/wasm/$module.wasm"
done
node_modules/.bin/tsc -p .
find "$root" -maxdepth 1 -name 'LICENSE*' -exec cp {} dist/ \;
