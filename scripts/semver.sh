#!/usr/bin/env bash
# Holds the library crates to the API of the last release.
#   scripts/semver.sh programs    type-checks that release's own programs against today's crates
#   scripts/semver.sh api         compares each crate's whole API with cargo-semver-checks, installing it if need be
# With no argument it does both.
set -euo pipefail
cd "$(dirname "$0")/.."

release=417ec28
libraries=(collision collision/mesh tilemap voxel bindings/scene)
tool_version=0.51.0

target=$(mkdir -p "${CARGO_TARGET_DIR:-target}" && cd "${CARGO_TARGET_DIR:-target}" && pwd)

# Prints the folder. Files get the commit's time, so cargo sees no change from one run to the next.
unpack_release() {
    local folder=$target/released/$1
    rm -rf "$folder" && mkdir -p "$folder" && git archive "$release" | tar -x -C "$folder" && echo "$folder"
}

# Its examples, its command and its game's simulation, in a workspace whose libraries are today's.
programs() {
    local old
    old=$(unpack_release programs)
    cp "$old"/{tilemap,voxel}/examples/*.rs "$old/examples/basics/examples"
    git show "$release:Cargo.toml" | sed -e '/^default-members/d' -e '/^members/,/^]/d' \
        -e 's|^exclude = .*|members = ["examples/basics", "examples/voxel-game/sim", "bindings/cli"]|' \
        -e "s|path = \"\([^\"]*\)\", version = \"[^\"]*\"|path = '$PWD/\1'|" >"$old/Cargo.toml"
    cp Cargo.lock "$old"
    # Without the command's default feature, FBX, there is no C to compile.
    cargo check --manifest-path "$old/Cargo.toml" --target-dir "$target" \
        --workspace --lib --bins --examples --no-default-features
}

api() {
    local old tool=${XDG_CACHE_HOME:-$HOME/.cache}/jostle/cargo-semver-checks-$tool_version
    if ! command -v cargo-semver-checks >/dev/null; then
        # Unoptimised, it builds several times sooner.
        [[ -x $tool/bin/cargo-semver-checks ]] || CARGO_PROFILE_DEV_DEBUG=false \
            cargo install cargo-semver-checks --version "$tool_version" --locked --debug --root "$tool"
        PATH=$tool/bin:$PATH
    fi
    old=$(unpack_release api)
    local status=0
    for library in "${libraries[@]}"; do
        # A minor release may add but not break, whatever the version numbers say.
        cargo semver-checks --manifest-path "$library/Cargo.toml" --baseline-root "$old/$library" \
            --release-type minor --all-features || status=1
    done
    return "$status"
}

(($#)) || set -- programs api
for check in "$@"; do
    [[ $check == programs || $check == api ]] || {
        echo "usage: scripts/semver.sh [programs api]" >&2
        exit 2
    }
done
if ! git cat-file -e "$release^{commit}" 2>/dev/null; then
    echo "skipped: this checkout has no history back to $release" >&2
    exit 0
fi
for check in "$@"; do
    "$check"
done
