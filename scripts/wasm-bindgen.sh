#!/bin/sh
# Runs the wasm-bindgen tool with the given arguments, first installing it and Rust's wasm32 target if they are missing.
# With no arguments it only installs.
set -eu

# The tool must match the crate exactly, so the workspace's pin decides.
version=$(sed -n 's/^wasm-bindgen = .*"=\([0-9.]*\)".*/\1/p' "$(dirname "$0")/../Cargo.toml")
root=${XDG_CACHE_HOME:-$HOME/.cache}/jostle/wasm-bindgen-$version

[ -d "$(rustc --print target-libdir --target wasm32-unknown-unknown)" ] || rustup target add wasm32-unknown-unknown

if [ "$(wasm-bindgen --version 2>/dev/null)" = "wasm-bindgen $version" ]; then
    tool=wasm-bindgen
else
    tool=$root/bin/wasm-bindgen
    # Unoptimised and without TLS, it builds several times sooner and still runs in seconds.
    [ -x "$tool" ] || CARGO_PROFILE_DEV_DEBUG=false cargo install wasm-bindgen-cli --version "$version" \
        --debug --no-default-features --bin wasm-bindgen --root "$root" >&2
fi

[ $# -eq 0 ] || exec "$tool" "$@"
