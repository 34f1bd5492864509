# shellcheck shell=bash
# A private PostgreSQL cluster that loads starql from a staged installation. It lives in one
# directory, listens on a Unix socket there and on nothing else, and never reads the checkout.

# shellcheck source=scripts/lib/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# The server refuses to run as root, so root runs it as a user that owns no other cluster.
server_user=nobody

# as_server COMMAND...
as_server() (
    cd "$cluster" || exit
    if ((EUID == 0)); then
        PATH=$PATH:/usr/sbin:/sbin runuser -u "$server_user" -- "$@"
    else
        "$@"
    fi
)

# give_to_server PATH...
give_to_server() {
    if ((EUID == 0)); then
        chown -R "$server_user:" "$@"
    fi
}

# cluster_use DIRECTORY: points the functions below, psql and every other client at the cluster.
cluster_use() {
    [[ -d $1 ]] || install -d -m 755 "$1"
    cluster=$(cd "$1" && pwd)
    PATH=$("$(pg_config_path)" --bindir):$PATH
    unset PGHOSTADDR PGSERVICE PGOPTIONS PGDATA PGTZ PGDATESTYLE PGTARGETSESSIONATTRS
    export PGHOST=$cluster/socket PGPORT=5432 PGUSER=postgres PGDATABASE=postgres
    export PGCLIENTENCODING=UTF8
}

# Sets cluster to a new directory that is removed when the script ends, however it ends.
cluster_make_temporary() {
    cluster=$(mktemp -d -t starql.XXXXXX)
    on_exit cluster_remove
    chmod 755 "$cluster"
}

cluster_use_temporary() {
    cluster_make_temporary
    cluster_use "$cluster"
}

# cluster_stage [MAKE-ARGUMENT...]: builds the extension and installs it under the cluster.
cluster_stage() {
    run_make --silent "$@" install DESTDIR="$cluster/stage"
    cluster_load_stage
}

# Has the server find starql in what has been put under $cluster/stage.
cluster_load_stage() {
    cat >"$cluster/stage/starql.conf" <<END
extension_destdir = '$cluster/stage'
dynamic_library_path = '$cluster/stage$("$(pg_config_path)" --pkglibdir):\$libdir'
END
    chmod -R a+rX "$cluster/stage"
}

cluster_create() {
    mkdir -p "$cluster/data" "$cluster/socket"
    touch "$cluster/server.log"
    # Whoever reaches the socket is trusted.
    chmod 700 "$cluster/data" "$cluster/socket"
    give_to_server "$cluster/data" "$cluster/socket" "$cluster/server.log"
    as_server test -w "$cluster/data" ||
        die "the server's user cannot reach $cluster; choose a directory under /tmp"
    as_server initdb --pgdata="$cluster/data" --username=postgres --auth=trust \
        --encoding=UTF8 --locale=C --no-sync >/dev/null
    cat >>"$cluster/data/postgresql.conf" <<END
listen_addresses = ''
unix_socket_directories = '$cluster/socket'
fsync = off
timezone = 'UTC'
include_if_exists '$cluster/stage/starql.conf'
END
}

cluster_is_running() {
    [[ -f $cluster/data/postmaster.pid ]] &&
        as_server pg_ctl status --pgdata="$cluster/data" >/dev/null
}

# cluster_start [NAME=VALUE...]: creates the cluster if need be, and starts it with these settings.
cluster_start() {
    [[ -f $cluster/data/PG_VERSION ]] || cluster_create
    if ! as_server pg_ctl start --silent --pgdata="$cluster/data" --log="$cluster/server.log" \
        --options="${*/#/-c }" </dev/null; then
        tail "$cluster/server.log" >&2
        die "the server did not start"
    fi
}

cluster_stop() {
    if cluster_is_running; then
        as_server pg_ctl stop --silent --pgdata="$cluster/data" --mode=fast
    fi
}

# Also stops the servers that an interrupted TAP test left in the directory.
cluster_remove() {
    local lock
    while read -r lock; do
        as_server pg_ctl stop --silent --pgdata="${lock%/*}" --mode=immediate || true
    done < <(find "$cluster" -name postmaster.pid)
    rm -rf "$cluster"
}

# run_example DIRECTORY: runs its run.sql in a new database of the directory's name.
run_example() (
    cd "$1" || exit
    createdb "${1##*/}" &&
        psql --no-psqlrc --quiet --set=ON_ERROR_STOP=1 --pset=pager=off --file=run.sql "${1##*/}"
)
