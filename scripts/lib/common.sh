# shellcheck shell=bash
# What every script starts from: the checkout, the build directory and the server to build for.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# Relative to the checkout unless absolute, as it is for make.
build=${BUILD:-build}
jobs=${JOBS:-$(nproc)}
# What is worth keeping between checkouts.
# shellcheck disable=SC2034
cache=${STARQL_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/starql}

say() {
    printf '==> %s\n' "$*" >&2
}

die() {
    printf '%s: %s\n' "${0##*/}" "$*" >&2
    exit 1
}

# usage_exit ARGUMENT...: prints the comment that opens the script; succeeds if asked for help.
usage_exit() {
    sed -n '2,/^[^#]/s/^# \?//p' "$0"
    [[ $* == --help || $* == -h ]] && exit
    exit 2
}

# on_exit COMMAND: runs it however the script ends. A second Ctrl-C does not cut it short.
on_exit() {
    # shellcheck disable=SC2064
    trap "trap '' HUP INT TERM; $1" EXIT
    trap 'exit 129' HUP
    trap 'exit 130' INT
    trap 'exit 143' TERM
}

pg_config_path() {
    local debian=/usr/lib/postgresql/15/bin/pg_config
    if [[ -n ${PG_CONFIG:-} ]]; then
        command -v "$PG_CONFIG" || die "PG_CONFIG names no program: $PG_CONFIG"
    elif [[ -x $debian ]]; then
        echo "$debian"
    else
        command -v pg_config || die "pg_config is missing; set PG_CONFIG"
    fi
}

# run_make ARGUMENT...
run_make() {
    make -C "$root" --no-print-directory -j "$jobs" \
        BUILD="$build" PG_CONFIG="$(pg_config_path)" "$@"
}

# configure_cmake DIRECTORY [OPTION...], from the checkout.
configure_cmake() {
    cmake -S "$root" -B "$1" --log-level=WARNING -DPG_CONFIG="$(pg_config_path)" "${@:2}" >/dev/null
}

# build_sanitized TARGET...: in $build/sanitized, from the checkout.
build_sanitized() {
    configure_cmake "$build/sanitized" -DCMAKE_CXX_COMPILER=clang++-22 -DSTARQL_SANITIZE=ON
    cmake --build "$build/sanitized" --parallel "$jobs" --target "$@"
}

# The version of the extension in the checkout.
extension_version() {
    sed -n "s/^default_version = '\(.*\)'$/\1/p" "$root/extension/starql.control"
}
