# shellcheck shell=bash
# What every script starts from: the checkout, the build directory and the server to build for.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# Relative to the checkout unless absolute, as it is for make.
build=${BUILD:-build}
jobs=${JOBS:-$(nproc)}

say() {
    printf '==> %s\n' "$*" >&2
}

die() {
    printf '%s: %s\n' "${0##*/}" "$*" >&2
    exit 1
}

# Prints the comment that opens the running script.
usage() {
    sed -n '2,/^[^#]/s/^# \?//p' "$0"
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
