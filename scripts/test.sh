#!/usr/bin/env bash
# Runs every check, first installing what is missing. Name stages to run only those: scripts/test.sh lint rust
set -euo pipefail
cd "$(dirname "$0")/.."
export CARGO_INCREMENTAL=${CARGO_INCREMENTAL:-0}

# Features that are off by default and have tests.
extras=jostle/parallel,jostle-voxel/vox,jostle-voxel/block-table
extras+=,jostle-mesh/obj,jostle-mesh/gltf,jostle-mesh/fbx,jostle-mesh/block-model

# Chromium and Node run the JavaScript tests, and Mesa and Xvfb give the game a device and a window.
setup() {
    local missing=()
    command -v node >/dev/null || missing+=(nodejs npm)
    command -v chromium >/dev/null || missing+=(chromium)
    command -v cc >/dev/null || missing+=(build-essential)
    if [[ $(uname) == Linux ]]; then
        compgen -G '/usr/share/vulkan/icd.d/lvp*.json' >/dev/null || missing+=(mesa-vulkan-drivers libvulkan1)
        command -v Xvfb >/dev/null && command -v xdotool >/dev/null && compgen -G '/usr/lib/*/libxkbcommon-x11.so.0' >/dev/null ||
            missing+=(xvfb xauth xdotool libxkbcommon-x11-0 libxcursor1 libxi6)
    fi
    if ((${#missing[@]})); then
        command -v apt-get >/dev/null || {
            echo "Install these and run again: ${missing[*]}" >&2
            return 1
        }
        local root=()
        ((EUID == 0)) || root=(sudo)
        "${root[@]}" apt-get update -qq
        "${root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
    fi
    cargo fmt --version >/dev/null 2>&1 || rustup component add rustfmt
    cargo clippy --version >/dev/null 2>&1 || rustup component add clippy
}

lint() {
    cargo fmt --all --check
    cargo fmt --check --manifest-path fuzz/Cargo.toml
    node scripts/check-rings.mjs
    cargo clippy --locked --workspace --all-targets --features "$extras" -- -D warnings
    RUSTDOCFLAGS="-D warnings" cargo doc --locked --workspace --no-deps --features "$extras"
    local glam_features
    glam_features=$(cargo tree --locked --workspace --edges features --invert glam@0.33)
    if grep scalar-math <<<"$glam_features"; then
        echo "A default build must leave glam's vector maths on." >&2
        return 1
    fi
}

rust() {
    # With CI set, a test that finds no device or display fails where it would skip.
    CI=1 cargo test --locked --workspace --features "$extras" --no-fail-fast
}

# The golden hashes. The js stage holds the optimised WebAssembly to the same ones.
golden() {
    scripts/golden.sh
}

js() {
    (cd bindings/js && npm run build && npm run lint && npm test)
}

features() {
    scripts/features.sh
}

compatibility() {
    scripts/semver.sh programs
}

browser_game() {
    [[ -d bindings/js/node_modules ]] || npm ci --prefix bindings/js
    BUILD_GAME="test --no-run --locked --workspace --features $extras" PROFILE=dev \
        node --test examples/voxel-game/web/browser.test.mjs
}

# Bevy is compiled once. Clippy stands in for rustc on our own crates, since `cargo clippy` would go over Bevy again.
test_bevy() (
    cd bindings/bevy
    RUSTC_WORKSPACE_WRAPPER=clippy-driver CLIPPY_ARGS=-Dwarnings \
        cargo test --locked --ignore-rust-version -p bevy_jostle -p bevy_jostle_examples "$1"
)

# Compiles for a later stage at the lowest priority, on any core that is idle while the others download, wait or use
# one thread. It says nothing: the stage meets any error again, and reports it.
ahead() {
    set -m # A process group of its own, which can be stopped whole.
    "$@" </dev/null &>/dev/null &
    set +m
    renice -n 19 -g $! >/dev/null || true
    trap 'for job in $(jobs -p); do kill -- "-$job" 2>/dev/null || true; done' EXIT
}

bevy() {
    (cd bindings/bevy && cargo fmt --check -p bevy_jostle -p bevy_jostle_examples -p bevy_jostle_bench)
    echo "Waiting for Bevy to compile."
    wait
    test_bevy --no-fail-fast
}

# Only when named, before a release: it builds the engine once more, and a large tool.
release() {
    scripts/golden.sh --release
    scripts/semver.sh api
}

stages=(lint rust golden js features compatibility browser_game bevy)
(($#)) || set -- "${stages[@]}"
for stage in "$@"; do
    [[ " setup ${stages[*]} release " == *" $stage "* ]] || {
        echo "usage: scripts/test.sh [${stages[*]} release]" >&2
        exit 2
    }
done
[[ " ${*:2} " != *" bevy "* ]] || ahead test_bevy --no-run
for stage in setup "$@"; do
    started=$SECONDS
    [[ $stage != js || " $* " != *" js features "* ]] || ahead features
    "$stage"
    echo "== $stage passed in $((SECONDS - started)) s"
done
echo "== all passed in $SECONDS s"
