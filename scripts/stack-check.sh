#!/bin/bash
# Draws a long shader and samples slices in a crate of a user's, with each mix of opt-level and debug
# assertions for that crate and for its dependencies. None may overflow a thread's usual stack.
# With `worst`, it tries only the mix that takes the most: an unoptimised crate on optimised dependencies.
set -euo pipefail
repository=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

mkdir "$work/src"
cp "$repository/scripts/long_shader.rs" "$work/src/main.rs"
cp "$repository/Cargo.lock" "$work"
cat >"$work/Cargo.toml" <<END
[package]
name = "long-shader"
edition = "2024"

[dependencies]
cpuraster.path = "$repository/cpuraster"
END

# Each is an opt-level, and whether there are debug assertions.
theirs=("3 false" "3 true" "0 false" "0 true") ours=("0 false" "0 true" "3 false" "3 true")
if [[ ${1-} == worst ]]; then
    theirs=("3 false") ours=("0 false")
fi
for dependencies in "${theirs[@]}"; do
    for crate in "${ours[@]}"; do
        echo "The crate at $crate, and its dependencies at $dependencies"
        cargo run --quiet --manifest-path "$work/Cargo.toml" --config profile.dev.debug=false \
            --config "profile.dev.opt-level=${crate% *}" --config "profile.dev.debug-assertions=${crate#* }" \
            --config "profile.dev.package.'*'.opt-level=${dependencies% *}" \
            --config "profile.dev.package.'*'.debug-assertions=${dependencies#* }"
    done
done
