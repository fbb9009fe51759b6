# shellcheck shell=bash
# Finds a JDK and Maven, and locks folders. Every job passes through here, so the usual case starts no process.

jdk_version=25
# What the scripts install from conda-forge.
tools=${XDG_CACHE_HOME:-${HOME:-}/.cache}/jmpi/tools

say() { printf '%s: %s\n' "${0##*/}" "$*" >&2; }
die() { say "$@"; exit 1; }
have() { command -v "$1" >/dev/null; }

# with_lock FOLDER COMMAND... runs the command while no other holds the folder. Its input and output are not the job's.
with_lock() {
  local folder=$1
  shift
  if have flock; then
    (
      flock -n 9 || { say "waiting for another build of ${root:?}"; flock 9; }
      "$@" 9<&-
    ) 9<"$folder" </dev/null >&2
  else
    with_link_lock "$folder/.jmpi-lock" "$@" </dev/null >&2
  fi
}

# For systems without flock: a link that names its holder, and is void once that process is gone.
with_link_lock() (
  lock=$1 told=false
  shift
  while [[ -w ${lock%/*} ]] && ! ln -s "$$" "$lock" 2>/dev/null; do
    if holder=$(readlink "$lock") && ! kill -0 "$holder" 2>/dev/null; then
      rm -f "$lock"
    else
      $told || say "waiting for another build of $root"
      told=true
      sleep 1
    fi
  done
  trap 'rm -f "$lock"' EXIT
  "$@"
)

# Sets release to the version of the JDK in a folder, such as 25.0.3, if it is new enough.
is_suitable_jdk() {
  local name major
  [[ -x $1/bin/javac && -r $1/release ]] || return 1
  while IFS='=' read -r name release; do
    if [[ $name == JAVA_VERSION ]]; then
      release=${release#\"}
      release=${release%%[!0-9.]*}
      major=${release%%.*}
      ((${major:-0} >= jdk_version))
      return
    fi
  done <"$1/release"
  return 1
}

# Before 25.0.3 and 26.0.2, G1 can move a pinned array, so ranks there copy every large message once more.
is_sound_jdk() {
  is_suitable_jdk "$1" && case $release in 25 | 25.0 | 25.0.[012] | 25.0.[012].* | 26 | 26.0 | 26.0.[01] | 26.0.[01].*) false ;; esac
}

# find_jdk_that TEST sets jdk to the first that passes, of the java on the PATH and the usual places.
find_jdk_that() {
  local java
  if java=$(command -v java); then
    java=$(readlink -f "$java" 2>/dev/null || echo "$java")
    jdk=${java%/bin/java}
    "$1" "$jdk" && return
  fi
  for jdk in /usr/lib/jvm/* /usr/lib64/jvm/* /usr/java/* /opt/java/* /opt/*jdk* \
    "${SDKMAN_DIR:-${HOME:-}/.sdkman}"/candidates/java/* "${HOME:-}"/.jdks/* \
    /Library/Java/JavaVirtualMachines/*/Contents/Home /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
    /usr/local/openjdk* /home/linuxbrew/.linuxbrew/opt/openjdk*/libexec "$tools"/openjdk/lib/jvm; do
    "$1" "$jdk" && return
  done
  return 1
}

# Sets jdk to JAVA_HOME if that is suitable; else to a sound one; else to any suitable one.
find_jdk() {
  local release
  jdk=${JAVA_HOME:-}
  is_suitable_jdk "$jdk" || find_jdk_that is_sound_jdk || find_jdk_that is_suitable_jdk
}

# Sets mvn.
find_maven() {
  mvn=$(command -v mvn) || mvn=$tools/maven/bin/mvn
  [[ -x $mvn ]]
}
