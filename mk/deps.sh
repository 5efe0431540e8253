#!/bin/sh
# usage: deps.sh SECTION...
# Installs what is missing from those sections of packages.txt, or names it where there is no apt.
set -eu

wanted=$(awk -v sections=" $* " '
    /^\[/ { chosen = index(sections, " " substr($1, 2, length($1) - 2) " "); next }
    chosen && /^[a-z0-9]/ { print $1 }' "$(dirname "$0")/packages.txt" | sort -u)

if ! command -v apt-get >/dev/null; then
    echo "This system has no apt. Make sure that it has its equivalents of these Debian packages:"
    echo "$wanted" | fmt
    exit 0
fi

set --
for package in $wanted; do
    state=$(dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2>/dev/null || true)
    echo "$state" | grep -qx installed || set -- "$@" "$package"
done
[ $# -gt 0 ] || exit 0

as_root() {
    if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

if [ "$(id -u)" -ne 0 ] && ! command -v sudo >/dev/null; then
    echo "There is no sudo here. As root, run: apt-get install --no-install-recommends $*" >&2
    exit 1
fi

echo "Installing $*"
as_root apt-get -qq update
as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends "$@"
