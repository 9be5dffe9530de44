#!/bin/sh
# Builds and installs the four programs with cargo, then opens the tour. Run it again to upgrade.
set -eu
cd "$(dirname "$0")/.."

need() {
  command -v "$1" >/dev/null || { echo "$1 was not found. Install $2, then run this again." >&2; exit 1; }
}
need cargo "Rust (https://rustup.rs)"
need npm "Node 20.19 or later, which is needed only to build"

root=${CARGO_INSTALL_ROOT:-${CARGO_HOME:-$HOME/.cargo}}
cargo install --locked --force --root "$root" --path .
ctl=$root/bin/rabbitholectl

# A daemon of the same version would go on serving the old build.
"$ctl" restart >/dev/null
echo
"$ctl" tour
