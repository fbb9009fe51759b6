# shellcheck shell=sh
# Fed to the sh of another host. It is one compound command, so that sh has read all of it before any data follows:
# the launcher's JDK, its version, its AOT caches and the size of the agent's jar, a line each, and then the jar.
{
  suitable() {
    [ -x "$1/bin/java" ] && [ -r "$1/release" ] || return 1
    version=$(sed -n 's/^JAVA_VERSION="\([0-9]*\).*/\1/p' "$1/release")
    [ "${version:-0}" -ge "$needed" ]
  }
  # Before 25.0.3 and 26.0.2, G1 can move a pinned array.
  sound() {
    ! grep -Eq '^JAVA_VERSION="(25(\.0(\.[012](\.[0-9]+)*)?)?|26(\.0(\.[01](\.[0-9]+)*)?)?)[^.0-9]' "$1/release"
  }
  # This host may have caches and jars of its own under the launcher's paths. start.sh explains the stamp.
  unchanged() {
    [ -s "$1/stamp" ] && [ "$(cut -d ' ' -f 6- "$1/stamp" | tr '\n' '\0' |
      TZ=UTC0 xargs -0 stat -L -c '%i %s %z %n' 2>/dev/null)" = "$(cat "$1/stamp")" ]
  }
  printf '\njmpi-shell-ready\n'
  IFS= read -r launchers_jdk && read -r needed && IFS= read -r caches && read -r jar_size || exit 1
  on_path=$(readlink -f "$(command -v java)" 2>/dev/null)
  jdk=''
  for candidate in "$launchers_jdk" "${JAVA_HOME:-}" "${on_path%/bin/java}" /usr/lib/jvm/* /usr/lib64/jvm/* \
    /usr/java/* /opt/java/* /opt/*jdk* "$HOME"/.sdkman/candidates/java/* "$HOME"/.jdks/* \
    "$HOME"/.cache/jmpi/tools/openjdk/lib/jvm; do
    suitable "$candidate" || continue
    # The first two are somebody's choice. Of the others, a sound one goes first.
    if [ "$candidate" = "$launchers_jdk" ] || [ "$candidate" = "${JAVA_HOME:-}" ] || sound "$candidate"; then
      jdk=$candidate
      break
    fi
    jdk=${jdk:-$candidate}
  done
  if [ -z "$jdk" ]; then
    printf 'found no JDK %s or later at %s, in JAVA_HOME, on the PATH or in the usual places; install one there\n' \
      "$needed" "$launchers_jdk" >&2
    exit 127
  fi
  if [ "$jdk" != "$launchers_jdk" ] || ! unchanged "$caches"; then
    caches=''
  fi
  folder=$(mktemp -d "${TMPDIR:-/tmp}/jmpiexec-XXXXXXXXXX" 2>/dev/null || mktemp -d /tmp/jmpiexec-XXXXXXXXXX) || exit
  trap 'rm -rf "$folder"' EXIT
  trap 'exit 1' HUP INT TERM PIPE
  # A batch system may warn every process. Signals that were ignored here would be ignored by the ranks too.
  trap : USR1 USR2
  # HotSpot takes SIGUSR2 for itself unless it is given another signal.
  export _JAVA_SR_SIGNUM="${_JAVA_SR_SIGNUM:-58}"
  head -c "$jar_size" >"$folder/agent.jar" || exit
  unset JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS
  LC_ALL=C.UTF-8 "$jdk/bin/java" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData -Xms16m -Xlog:disable \
    -Dio.jmpi.launch.caches="$caches" -cp "$folder/agent.jar" io.jmpi.launch.remote.Agent "$folder"
  code=$?
  [ "$code" -le 128 ] || printf 'the agent died of signal %s\n' "$((code - 128))" >&2
  exit "$code"
}
