# shellcheck shell=bash disable=SC2034
# The packages that the scripts need, and their installation. Source it after common.sh.

build_packages=(
    g++ make pkgconf postgresql-15 postgresql-server-dev-15
    libboost1.81-dev libexpat1-dev libfmt-dev libicu-dev libre2-dev libserd-dev libssl-dev
    nlohmann-json3-dev
)
test_packages=(
    clang-22 cmake gringo libclang-rt-22-dev libgmock-dev libgtest-dev libipc-run-perl
    librapidcheck-dev llvm-22 python3 raptor2-utils unzip
)
packaging_packages=(binutils dpkg-dev git)
lint_packages=(clang-format-16 clang-tidy-22 clang-tools-22 git mypy shellcheck)
spark_packages=(libpostgresql-jdbc-java openjdk-17-jre-headless procps)

as_root() {
    if ((EUID == 0)); then
        "$@"
    else
        sudo "$@"
    fi
}

# install_missing PACKAGE...
install_missing() {
    if ! command -v apt-get >/dev/null; then
        say "This is not Debian; assuming that the equivalents of these are installed: $*"
        return
    fi
    local package missing=()
    for package; do
        if [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) != installed* ]]; then
            missing+=("$package")
        fi
    done
    ((${#missing[@]} > 0)) || return 0
    if ((EUID != 0)) && ! command -v sudo >/dev/null; then
        die "sudo is missing; have root run: apt-get install ${missing[*]}"
    fi
    say "Installing the missing packages: ${missing[*]}"
    apt_install "${missing[@]}"
}

apt_install() (
    # Left to itself, the server's package creates the cluster 15/main, or adopts data it finds
    # there, and starts it.
    if [[ " $* " == *" postgresql-15 "* ]]; then
        setting=/etc/postgresql-common/createcluster.d/starql.conf
        on_exit "as_root rm -f $setting"
        echo 'create_main_cluster = off' | as_root install -D -m 644 /dev/stdin "$setting"
    fi
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive NEEDRESTART_SUSPEND=1 \
        apt-get install -q -y --no-install-recommends "$@" </dev/null
)

# install_from_conda_forge PROGRAM PACKAGE...: unless it is there, as $cache/PROGRAM/bin/PROGRAM.
# shellcheck disable=SC2154
install_from_conda_forge() {
    [[ -x $cache/$1/bin/$1 ]] || create_conda_prefix "$cache/$1" "${@:2}"
}

# create_conda_prefix DIRECTORY PACKAGE...
create_conda_prefix() {
    command -v micromamba >/dev/null || die "$2 is missing, and so is micromamba to install it with"
    say "Installing $2 in $1"
    micromamba create --quiet --yes --prefix "$1" --channel conda-forge --override-channels \
        "${@:2}" >&2 || die "micromamba could not install $2"
}
