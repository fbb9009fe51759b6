# shellcheck shell=bash disable=SC2154
# Starts the commands. checkout.sh or archive.sh gives it root, cli_jar, class_path, cache_home and prepare.
# Like them, it keeps to bash 3.2 and to the options that POSIX gives its tools.

# Sets caches to the folder of the AOT caches, which hold for one JDK and one build only.
has_fresh_caches() {
  caches=$cache_home/${jdk//[!A-Za-z0-9.]/_}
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
  prepare
  # The launcher does little work, and the JVM's own warnings must not get into the job's output.
  launcher_options=(-XX:TieredStopAtLevel=1 -XX:-UsePerfData -Xms16m -Xlog:disable -cp "$class_path")
  if ! has_fresh_caches && mkdir -p "$cache_home" 2>/dev/null && [[ -w $cache_home ]]; then
    with_lock "$cache_home" make_caches_if_still_stale 2>/dev/null
  fi
  if has_fresh_caches && [[ -f $caches/launcher.aot ]]; then
    launcher_options+=(-XX:AOTCache="$caches/launcher.aot")
  fi
  # The searches and the simulator compute for seconds or minutes, and need the optimising compiler.
  if [[ $1 == io.jmpi.cli.Jmpi && ${2:-} =~ ^(schedule|simulate|tune)$ ]]; then
    launcher_options=(-XX:+UseParallelGC -XX:-UsePerfData -Xlog:disable -cp "$class_path")
  fi
  # Under a launcher, jmpi bench is itself a rank, and needs a rank's JVM.
  if [[ $1 == io.jmpi.cli.Jmpi && ${2:-} == bench ]]; then
    launcher_options=(-XX:+UseG1GC -XX:+UseTransparentHugePages -Xms48m -Xlog:disable -cp "$class_path")
    launcher_options+=("-Dio.jmpi.cli.jmpiexec=$root/bin/jmpiexec") # what the start-up benchmark times
  fi
  if [[ $1 == io.jmpi.cli.Jmpi && ${2:-} == tune ]]; then
    launcher_options+=("-Dio.jmpi.cli.jmpiexec=$root/bin/jmpiexec") # what starts the trials
  fi
  # jmpi doctor, jmpi bench and jmpi tune load native libraries.
  [[ $1 != io.jmpi.cli.Jmpi ]] || launcher_options+=(--enable-native-access=ALL-UNNAMED)
  exec "$jdk/bin/java" "${launcher_options[@]}" "$@"
}
