#!/bin/bash
# Installs the harness from git and from its packages, each into an empty folder, and runs it there.
# It installs the last commit, and needs an adapter.
set -euo pipefail

repository=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
readonly repository work
trap 'rm -rf "$work"' EXIT

export CARGO_TARGET_DIR=$work/target

install_from_git() {
    cargo install --git "file://$work/source" harness --locked --root "$work/git"
}

install_from_packages() {
    local crate name
    local -a patches=()
    cargo package --manifest-path "$work/source/Cargo.toml" --workspace --no-verify --target-dir "$work/packed"
    for crate in "$work"/packed/package/*.crate; do
        name=$(basename "$crate" | sed -E 's/-[0-9]+\.[0-9]+\.[0-9]+.*//')
        mkdir -p "$work/crates/$name"
        tar -xzf "$crate" -C "$work/crates/$name" --strip-components 1
        if [[ $name != harness && $name != benches ]]; then
            patches+=(--config "patch.crates-io.$name.path='$work/crates/$name'")
        fi
    done
    cargo install --path "$work/crates/harness" "${patches[@]}" --root "$work/packages"
}

# Every built-in scene, a model and a thumbnail, with only the binary that is under this root.
use() {
    local -r root=$1
    mkdir -p "$root/run/models"
    cd "$root/run"
    printf 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n' >models/triangle.obj
    "$root/bin/harness" --version
    "$root/bin/harness" --size 160x90
    "$root/bin/harness" models --size 160x90
    "$root/bin/harness" render models/triangle.obj --on cpu -o thumbnail.png
    test -s thumbnail.png -a -s harness-report/index.html
}

git clone --quiet "$repository" "$work/source"
cd "$work"
install_from_git
install_from_packages
# Whatever the binaries need must now be inside them.
rm -rf "$work/source" "$work/crates"
use "$work/git"
use "$work/packages"
echo "Both installs work, in $SECONDS s"
