# shellcheck shell=bash
# Installs missing tools: from the system's package manager where it has them and we may, else from conda-forge
# into the user's cache.

# shellcheck source=scripts/lib/jdk.sh
. "${root:?}/scripts/lib/jdk.sh"

# The tools are named jdk, maven, cc, shellcheck, ip and libfabric.
is_installed() {
  case $1 in
    jdk) find_jdk ;;
    maven) find_maven ;;
    cc) have cc && cc -E - <<<'#include <stdio.h>' >/dev/null 2>&1 ;;
    libfabric) [[ $(PATH=$PATH:/sbin ldconfig -p 2>/dev/null) == *libfabric.so.1* ]] ;;
    *) have "$1" ;;
  esac
}

system_packages() {
  case $manager:$1 in
    apt-get:jdk) echo "openjdk-$jdk_version-jdk-headless" ;;
    pacman:jdk) echo jdk-openjdk ;;
    apk:jdk) echo "openjdk$jdk_version-jdk" ;;
    *:jdk) echo "java-$jdk_version-openjdk-devel" ;;
    apt-get:cc) echo gcc libc6-dev ;;
    apk:cc) echo gcc musl-dev ;;
    *:cc) echo gcc ;;
    dnf:shellcheck | zypper:shellcheck) echo ShellCheck ;;
    dnf:ip) echo iproute ;;
    *:ip) echo iproute2 ;;
    apt-get:libfabric | zypper:libfabric) echo libfabric1 ;;
    *) echo "$1" ;;
  esac
}

# Sets manager, install_command, and as_root with may_install.
find_package_manager() {
  as_root=() may_install=true
  for manager in apt-get dnf zypper pacman apk none; do
    have "$manager" && break
  done
  case $manager in
    apt-get) install_command=(apt-get install -y --no-install-recommends) ;;
    dnf | zypper) install_command=("$manager" install -y) ;;
    pacman) install_command=(pacman -S --needed --noconfirm) ;;
    apk) install_command=(apk add) ;;
    none) may_install=false ;;
  esac
  if ((EUID != 0)); then
    as_root=(sudo -n)
    sudo -n true 2>/dev/null || may_install=false
  fi
}

# Not every release of a distribution has a JDK that is new enough.
system_offers() {
  [[ $manager != none ]] || return 1
  [[ $1 == jdk ]] || return 0
  case $manager in
    apt-get) apt-cache show "$(system_packages jdk)" >/dev/null 2>&1 ;;
    dnf) dnf -q info "$(system_packages jdk)" >/dev/null 2>&1 ;;
    *) return 0 ;;
  esac
}

# Sets conda.
find_conda() {
  for conda in micromamba "${MAMBA_EXE:-}" mamba conda "${CONDA_EXE:-}"; do
    have "$conda" && return
  done
  return 1
}

# conda_install NAME VERSION puts a package into $tools/NAME.
conda_install() {
  find_conda || return 1
  say "installing $1 from conda-forge into $tools/$1, with ${conda##*/}"
  mkdir -p "$tools" &&
    "$conda" create -q -y -p "$tools/$1" --override-channels -c conda-forge "$1$2" </dev/null >&2
}

# Fails quietly where conda-forge has none.
install_sound_jdk() {
  local versions=">=$jdk_version.0.3,<$((jdk_version + 1))"
  find_conda && "$conda" create --dry-run -q -y -p "$tools/openjdk" --override-channels -c conda-forge \
    "openjdk$versions" </dev/null >/dev/null 2>&1 && conda_install openjdk "$versions"
}

install_from_conda() {
  case $1 in
    jdk) install_sound_jdk || conda_install openjdk "=$jdk_version" ;;
    maven | shellcheck) conda_install "$1" '' ;;
    *) return 1 ;;
  esac
}

# Sets packages to the system's names for those of the tools that are missing and that it offers.
list_packages() {
  local tool names
  packages=()
  for tool; do
    if ! is_installed "$tool" && system_offers "$tool"; then
      read -r -a names < <(system_packages "$tool")
      packages+=("${names[@]}")
    fi
  done
}

install_from_system() {
  if [[ $manager == apt-get ]]; then
    say "updating the list of packages"
    "${as_root[@]}" apt-get update -qq </dev/null >&2 || true
  fi
  list_packages "$@"
  ((${#packages[@]} > 0)) || return 0
  say "installing ${packages[*]} with $manager"
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive "${install_command[@]}" "${packages[@]}" </dev/null >&2
}

advise() {
  local command
  list_packages "$@"
  if ((${#packages[@]} > 0)); then
    command="${install_command[*]} ${packages[*]}"
    [[ $manager != apt-get ]] || command="sh -c 'apt-get update && $command'"
    ((EUID == 0)) || command="sudo $command"
    say "missing: $*. To install, run: $command"
  else
    say "missing: $*"
  fi
  if [[ " $* " == *" jdk "* ]] && ! system_offers jdk; then
    say "this system offers no JDK $jdk_version. Set JAVA_HOME to one, or put micromamba, mamba or conda on the PATH" \
      "and run this again."
  fi
}

# Installs those of the named tools that are missing. Fails, with advice, if any is missing still.
install_missing() {
  local tool missing=() left=()
  PATH=$PATH:/usr/sbin:/sbin:$tools/shellcheck/bin
  for tool; do
    is_installed "$tool" || missing+=("$tool")
  done
  ((${#missing[@]} > 0)) || return 0
  find_package_manager
  if $may_install; then
    install_from_system "${missing[@]}" || true
  fi
  # The system's own package may be older than conda-forge's.
  if [[ " ${missing[*]} " == *" jdk "* ]] && find_jdk && ! is_sound_jdk "$jdk"; then
    install_sound_jdk || true
    find_jdk
  fi
  for tool in "${missing[@]}"; do
    is_installed "$tool" || { install_from_conda "$tool" && is_installed "$tool"; } || left+=("$tool")
  done
  ((${#left[@]} > 0)) || return 0
  advise "${left[@]}"
  return 1
}
