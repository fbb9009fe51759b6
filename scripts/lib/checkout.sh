# shellcheck shell=bash
# Builds the checkout in $root when it is stale, and starts the commands from it.

# shellcheck source=scripts/lib/jdk.sh
. "${root:?}/scripts/lib/jdk.sh"

target=$root/jmpi-cli/target
cli_jar=$target/jmpi-cli.jar # written last, by every build that packages the commands

# Folders count too: their times reveal a file that was removed.
is_stale() {
  local module sources=("$root/pom.xml")
  [[ -f $cli_jar ]] || return 0
  for module in "$root"/jmpi "$root"/jmpi-* "$root"/jmpi-compat/* "$root"/native; do
    [[ $module == */jmpi-tests || $module == */jmpi-junit ]] || sources+=("$module"/{pom.xml,build.sh,src/main})
  done
  [[ -n $(find "${sources[@]}" -newer "$cli_jar" ! -name '.*' ! -name '*~' -print -quit 2>/dev/null) ]]
}

# Runs a command while no other build of this checkout runs. Its input and output are not the job's.
with_build_lock() {
  (
    flock -n 9 || { say "waiting for another build of $root"; flock 9; }
    "$@" 9<&-
  ) 9<"$root" </dev/null >&2
}

build_if_still_stale() {
  is_stale || return 0
  [[ -w $root ]] || die "$root needs a build, but cannot be written to"
  find_maven || die "building takes Maven; $root/scripts/run installs it"
  say "building $root"
  local log
  log=$(cd "$root" && JAVA_HOME=$jdk "$mvn" -B -q -Dquick -Dmaven.test.skip=true package -pl jmpi-cli -am 2>&1) ||
    die "the build failed:"$'\n'"$log"
}

# Sets caches to the folder of the AOT caches, which hold for one JDK and one build only.
has_fresh_caches() {
  caches=$target/aot/${jdk//[!A-Za-z0-9.]/_}
  [[ $caches/done -nt $cli_jar && $caches/done -nt $jdk/release ]]
}

# train NAME JAVA_ARGUMENT... records a run and makes $caches/NAME.aot of it. Jobs run without it, only slower.
train() {
  local cache=$caches/$1.aot
  shift
  rm -f "$cache"
  "$jdk/bin/java" -XX:AOTMode=record -XX:AOTConfiguration="$cache.record" "$@" &&
    "$jdk/bin/java" -XX:AOTMode=create -XX:AOTConfiguration="$cache.record" -XX:AOTCache="$cache.new" "$@" &&
    mv "$cache.new" "$cache"
  rm -f "$cache.record" "$cache.new"
}

make_caches_if_still_stale() {
  has_fresh_caches && return
  mkdir -p "$caches" || return
  unset JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS "${!JMPI_@}"
  train launcher "${launcher_options[@]}" io.jmpi.cli.JmpiExec -n 2 echo
  touch "$caches/done"
}

# start_command MAIN_CLASS ARGUMENT...
start_command() {
  # In the C locale, a JVM destroys every argument and file name that is not ASCII.
  case ${LC_CTYPE:-${LANG:-C}} in C | POSIX) export LC_CTYPE=C.UTF-8 ;; esac
  find_jdk || die "found no JDK $jdk_version or later; set JAVA_HOME to one, or let $root/scripts/run install it"
  if is_stale; then
    with_build_lock build_if_still_stale || exit
  fi
  # The launcher does little work, and the JVM's own warnings must not get into the job's output.
  launcher_options=(-XX:TieredStopAtLevel=1 -XX:-UsePerfData -Xms16m -Xlog:disable -cp "$cli_jar:$target/lib/*")
  if ! has_fresh_caches && [[ -w $target ]]; then
    with_build_lock make_caches_if_still_stale 2>/dev/null
  fi
  if has_fresh_caches && [[ -f $caches/launcher.aot ]]; then
    launcher_options+=(-XX:AOTCache="$caches/launcher.aot")
  fi
  # The searches and the simulator compute for seconds or minutes, and need the optimising compiler.
  if [[ $1 == io.jmpi.cli.Jmpi && ${2:-} =~ ^(schedule|simulate|tune)$ ]]; then
    launcher_options=(-XX:+UseParallelGC -XX:-UsePerfData -Xlog:disable -cp "$cli_jar:$target/lib/*")
  fi
  # Under a launcher, jmpi bench is itself a rank, and needs a rank's JVM.
  if [[ $1 == io.jmpi.cli.Jmpi && ${2:-} == bench ]]; then
    launcher_options=(-XX:+UseG1GC -XX:+UseTransparentHugePages -Xms48m -Xlog:disable -cp "$cli_jar:$target/lib/*")
    launcher_options+=("-Dio.jmpi.cli.jmpiexec=$root/bin/jmpiexec") # what the start-up benchmark times
  fi
  if [[ $1 == io.jmpi.cli.Jmpi && ${2:-} == tune ]]; then
    launcher_options+=("-Dio.jmpi.cli.jmpiexec=$root/bin/jmpiexec") # what starts the trials
  fi
  # jmpi doctor, jmpi bench and jmpi tune load native libraries.
  [[ $1 != io.jmpi.cli.Jmpi ]] || launcher_options+=(--enable-native-access=ALL-UNNAMED)
  exec "$jdk/bin/java" "${launcher_options[@]}" "$@"
}
