#!/bin/sh
# Installs, upgrades or removes Rabbithole. It never touches your holes.
set -eu
umask 022

usage="Usage: install.sh [--prefix FOLDER] [--uninstall]
The default prefix is ~/.local, or /usr/local for root."
fail() { printf '%s\n' "$1" >&2; exit "${2:-1}"; }

here=$(cd "$(dirname "$0")" && pwd)
action=install_files
if [ "$(id -u)" = 0 ]; then prefix=/usr/local; else prefix=$HOME/.local; fi
# Installing leaves a copy of this script, which removes the installation that it is part of.
if [ "$(basename "$0")" = uninstall.sh ]; then action=uninstall prefix=${here%/share/rabbithole}; fi
while [ $# -gt 0 ]; do
  case $1 in
    --prefix) [ $# -gt 1 ] || fail "$usage" 2; prefix=$2; shift ;;
    --prefix=*) prefix=${1#*=} ;;
    --uninstall) action=uninstall ;;
    -h | --help) echo "$usage"; exit ;;
    *) fail "$usage" 2 ;;
  esac
  shift
done
case $prefix in
  "") fail "$usage" 2 ;;
  [~] | [~]/*) prefix=$HOME${prefix#?} ;;
esac
ctl=$prefix/bin/rabbitholectl
manifest=$prefix/share/rabbithole/installed-files

# By renaming, since a program that is running may not be overwritten.
put() {
  mkdir -p "$(dirname "$prefix/$2")"
  cp "$1" "$prefix/$2.new"
  mv -f "$prefix/$2.new" "$prefix/$2"
}

remove_listed() {
  while IFS= read -r file; do rm -f "$prefix/$file"; done
}

# macOS marks what a browser downloads, tar passes the mark on, and a marked program that is unsigned may not run.
refuse_quarantined() {
  for program in "$here"/bin/*; do
    xattr -p com.apple.quarantine "$program" >/dev/null 2>&1 || continue
    fail "macOS has quarantined these programs, because a browser downloaded them. If you trust the download, run
  xattr -dr com.apple.quarantine '$(printf '%s\n' "$here" | sed "s/'/'\\\\''/g")'
and then this script again."
  done
}

install_files() {
  refuse_quarantined
  { mkdir -p "$prefix/bin" "$prefix/share/rabbithole" && [ -w "$prefix/bin" ]; } 2>/dev/null ||
    fail "$prefix cannot be written. Choose another folder with --prefix, or use sudo."
  if [ -e "$prefix/bin/rh" ] && [ ! -e "$ctl" ]; then
    fail "$prefix/bin/rh is another program. Move it away, or choose another folder with --prefix."
  fi
  "$here/bin/rabbitholectl" --version >/dev/null || fail "These programs do not run here. Get the package for this system."
  files=$(cd "$here" && find bin share -type f | sort)
  [ ! -f "$manifest" ] || grep -vxF "$files" "$manifest" | remove_listed
  echo "$files" >"$manifest"
  echo "$files" | while IFS= read -r file; do put "$here/$file" "$file"; done
  put "$here/install.sh" share/rabbithole/uninstall.sh

  # Attached agents carry on with the new daemon.
  if "$ctl" --json status | grep -q '"running": true'; then "$ctl" restart >/dev/null; fi
  echo "Installed $("$ctl" --version | sed 's/ctl//') in $prefix."
  case :$PATH: in
    *:"$prefix/bin":*) ;;
    *) echo "Add $prefix/bin to your PATH." ;;
  esac
  echo "Next, register it with your agents: rabbitholectl setup"
}

uninstall() {
  [ -f "$manifest" ] || fail "This script installed nothing in $prefix. Name the folder with --prefix."
  if [ -x "$ctl" ]; then
    # Hosts and the service may have moved on to another installation.
    is_ours() { grep -qF -e "$prefix/bin/rabbithole" -e "$(cd "$prefix" && pwd -P)/bin/rabbithole"; }
    if "$ctl" setup --remove --print 2>/dev/null | is_ours; then "$ctl" setup --remove --yes || true; fi
    if "$ctl" --json service status 2>/dev/null | is_ours; then "$ctl" service uninstall || true; fi
    "$ctl" stop >/dev/null || true
  fi
  remove_listed <"$manifest"
  rm -rf "$prefix/share/rabbithole" "$prefix/share/doc/rabbithole"
  echo "Removed Rabbithole from $prefix. Your holes are still in ${RABBITHOLE_DIR:-$HOME/.rabbithole}."
}

$action
