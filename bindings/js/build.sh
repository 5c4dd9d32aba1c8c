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

# Inline only what is small, even into its only caller. LLVM's bonus for that case is fixed, so its costs and thresholds
# are all ten times the usual scale: 450 is nine instructions. Without any inlining, a frame takes twice as long.
inlining="inline-instr-cost=50 inline-call-penalty=250 inline-threshold=450 inlinehint-threshold=1000
    inline-cold-callsite-threshold=200"
# Leave out the passes that copy code or add locals, which gains nothing in WebAssembly.
copying="unroll-runtime=false unroll-allow-partial=false unroll-allow-peeling=false jump-threading-threshold=2
    rotation-max-header-size=0 enable-pre=false enable-load-pre=false
    disable-lsr disable-machine-licm disable-licm-promotion licm-mssa-optimization-cap=0"
# The paths are remapped because panic messages name source files.
flags=$(printf -- '-Cllvm-args=-%s\037' $inlining $copying)$(printf '%s\037' -Ctarget-feature=+simd128 \
    -Cno-vectorize-loops --cfg=jostle_no_recording \
    "--remap-path-prefix=$root=" "--remap-path-prefix=${CARGO_HOME:-$HOME/.cargo}/registry/src=")
CARGO_ENCODED_RUSTFLAGS=${flags%?} cargo build --profile wasm --target wasm32-unknown-unknown \
    -p jostle-js-2d -p jostle-js-3d -p jostle-js-levels

rm -rf dist
mkdir -p dist/wasm
jobs=
for module in jostle_2d jostle_3d jostle_levels; do
    "$root/scripts/wasm-bindgen.sh" --target web --omit-default-module-path \
        --remove-producers-section --out-dir src/wasm "${CARGO_TARGET_DIR:-$root/target}/wasm32-unknown-unknown/wasm/$module.wasm"
    cp "src/wasm/$module.js" dist/wasm/
    node shrink.js "src/wasm/${module}_bg.wasm" "dist/wasm/$module.wasm" &
    jobs="$jobs $!"
done
for job in $jobs; do wait "$job"; done
rm src/wasm/*.wasm
node_modules/.bin/tsc -p .
find "$root" -maxdepth 1 -name 'LICENSE*' -exec cp {} dist/ \;
