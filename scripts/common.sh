# shellcheck shell=bash
# What the scripts share. They source this file from the top of the project.

# Debian 12's names.
declare -A PACKAGES=(
    [build]="gcc libc6-dev cmake make ninja-build pkgconf libyaml-dev libjansson-dev gnuplot-nox
             libhdf5-dev libsuitesparse-dev libutf8proc-dev zlib1g-dev"
    [test]="libcmocka-dev python3 locales g++ libbenchmark-dev libbenchmark-tools python3-scipy
            libbox2d-dev libchipmunk-dev libfclib-dev libsiconos-numerics-dev
            chromium chromium-driver python3-selenium texlive-latex-base poppler-utils"
    [install]="python3 g++ groff-base"
    [install-all]="git dpkg-dev file gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user"
    [lint]="git clang-format clang-tidy libomp-dev shellcheck flake8 mypy eslint"
    [sanitize]="clang libclang-rt-dev libomp-dev lld llvm"
)

# shellcheck disable=SC2034 # the scripts that source this file read it
JOBS=$(getconf _NPROCESSORS_ONLN)

on_debian() {
    grep -qsx 'ID=debian' /etc/os-release
}

is_installed() {
    # Any of gnuplot's packages will do, and they conflict with each other.
    if [[ $1 == gnuplot-nox ]] && command -v gnuplot >/dev/null; then
        return 0
    fi
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null) == installed* ]]
}

apt_install() {
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120)
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "Packages are missing, and so is sudo. As root, run: apt-get install $*" >&2
            return 1
        fi
        apt=(sudo "${apt[@]}")
    fi
    echo "Installing $*" >&2
    # One unreachable source fails the update, though the others may hold all that is needed.
    "${apt[@]}" update || echo "Could not update every package list; going on." >&2
    "${apt[@]}" install --yes --no-install-recommends "$@" >/dev/null
}

# install_packages GROUP... installs what is missing on Debian, and elsewhere lists the packages.
install_packages() {
    local group package names wanted=() missing=()
    for group; do
        read -ra names <<<"${PACKAGES[$group]//$'\n'/ }"
        wanted+=("${names[@]}")
    done
    if ! on_debian; then
        echo "This is not Debian, so nothing is installed. You need the equivalents of:" >&2
        echo "  ${wanted[*]}" >&2
        return 0
    fi
    for package in "${wanted[@]}"; do
        is_installed "$package" || missing+=("$package")
    done
    if ((${#missing[@]} > 0)); then
        apt_install "${missing[@]}"
    fi
}

# configure PRESET [CMAKE_OPTION...]. A build folder that exists keeps its generator.
configure() {
    if command -v ninja >/dev/null; then
        export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}
    fi
    cmake --log-level=WARNING --preset "$@" >/dev/null
}
