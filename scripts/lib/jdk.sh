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

is_suitable_jdk() {
  local name value
  [[ -x $1/bin/javac && -r $1/release ]] || return 1
  while IFS='=' read -r name value; do
    if [[ $name == JAVA_VERSION ]]; then
      value=${value#\"}
      value=${value%%[!0-9]*}
      ((${value:-0} >= jdk_version))
      return
    fi
  done <"$1/release"
  return 1
}

# Sets jdk to the first suitable one of: JAVA_HOME, the java on the PATH, the usual places.
find_jdk() {
  local java
  jdk=${JAVA_HOME:-}
  is_suitable_jdk "$jdk" && return
  if java=$(command -v java); then
    java=$(readlink -f "$java" 2>/dev/null || echo "$java")
    jdk=${java%/bin/java}
    is_suitable_jdk "$jdk" && return
  fi
  for jdk in /usr/lib/jvm/* /usr/lib64/jvm/* /usr/java/* /opt/java/* /opt/*jdk* \
    "${SDKMAN_DIR:-${HOME:-}/.sdkman}"/candidates/java/* "${HOME:-}"/.jdks/* \
    /Library/Java/JavaVirtualMachines/*/Contents/Home /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
    /usr/local/openjdk* /home/linuxbrew/.linuxbrew/opt/openjdk*/libexec "$tools"/openjdk/lib/jvm; do
    is_suitable_jdk "$jdk" && return
  done
  return 1
}

# Sets mvn.
find_maven() {
  mvn=$(command -v mvn) || mvn=$tools/maven/bin/mvn
  [[ -x $mvn ]]
}
