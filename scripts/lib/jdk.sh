# shellcheck shell=bash
# Finds a JDK and Maven. Every job passes through here, so the usual case starts no process.

jdk_version=25
# What the scripts install from conda-forge.
tools=${XDG_CACHE_HOME:-${HOME:-}/.cache}/jmpi/tools

say() { printf '%s: %s\n' "${0##*/}" "$*" >&2; }
die() { say "$@"; exit 1; }
have() { command -v "$1" >/dev/null; }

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
    java=$(readlink -f "$java")
    jdk=${java%/bin/java}
    is_suitable_jdk "$jdk" && return
  fi
  for jdk in /usr/lib/jvm/* /usr/lib64/jvm/* /usr/java/* /opt/java/* /opt/*jdk* \
    "${SDKMAN_DIR:-${HOME:-}/.sdkman}"/candidates/java/* "${HOME:-}"/.jdks/* \
    /home/linuxbrew/.linuxbrew/opt/openjdk*/libexec "$tools"/openjdk/lib/jvm; do
    is_suitable_jdk "$jdk" && return
  done
  return 1
}

# Sets mvn.
find_maven() {
  mvn=$(command -v mvn) || mvn=$tools/maven/bin/mvn
  [[ -x $mvn ]]
}
