#!/bin/sh
# Builds the package into dist/, first installing whatever it lacks.
set -eu
cd "$(dirname "$0")"
root=$(cd ../.. && pwd)
PATH=$PWD/node_modules/.bin:$PATH

[ node_modules/.package-lock.json -nt package-lock.json ] || npm ci --include=dev
"$root/scripts/wasm-bindgen.sh"

# Panic messages name source files, and must not name this machine's directories.
cargo_home=${CARGO_HOME:-$HOME/.cargo}
flags=$(printf '%s\037' -Ctarget-feature=+simd128 -Cllvm-args=-inline-threshold=45 "--remap-path-prefix=$root=" "--remap-path-prefix=$cargo_home/registry/src=")
CARGO_ENCODED_RUSTFLAGS=${flags%?} cargo build --profile wasm --target wasm32-unknown-unknown \
    -p jostle-js-2d -p jostle-js-3d -p jostle-js-levels

finish() {
    built=${CARGO_TARGET_DIR:-$root/target}/wasm32-unknown-unknown/wasm/$1.wasm
    [ "src/wasm/$1.wasm" -nt "$built" ] && return
    "$root/scripts/wasm-bindgen.sh" --target web --omit-default-module-path --out-dir src/wasm "$built"
    wasm-opt "$2" --strip-debug --strip-producers "src/wasm/$1_bg.wasm" -o "src/wasm/$1.wasm"
}
finish jostle_2d -O2 &
flat=$!
finish jostle_3d -O2
finish jostle_levels -O1
wait $flat

rm -rf dist
tsc -p .
mkdir -p dist/wasm
find "$root" -maxdepth 1 -name 'LICENSE*' -exec cp {} dist/ \;
for module in jostle_2d jostle_3d jostle_levels; do
    cp "src/wasm/$module.js" "src/wasm/$module.wasm" dist/wasm/
done
