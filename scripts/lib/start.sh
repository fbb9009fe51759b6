# shellcheck shell=bash disable=SC2154
# Starts the commands. checkout.sh or archive.sh gives it root, cli_jar, class_path, cache_home and prepare.
# Like them, it keeps to bash 3.2 and to the options that POSIX gives its tools.

# A JVM tells jars apart only by size and time, and does not notice damage within a cache. So "done" has the checksums
# of the jars and the caches, and "stamp" has their inodes and change times when those last matched, which no tool can
# put back. Where stat lacks these options, every command takes the checksums. start-agent.sh reads the stamp too.
stamp_of() { TZ=UTC0 stat -L -c '%i %s %z %n' "$@" 2>/dev/null; }
sums_of() { cksum "$@" 2>/dev/null; }

# Sets jars to the JDK's release file and the commands' jars, in an order that no locale changes, and cache_files to
# those of the caches that could be made.
list_cached_files() {
  local file lib=${class_path##*:} LC_ALL=C
  jars=("$jdk/release" "$cli_jar" "${lib%/*}"/*.jar) cache_files=()
  for file in "$caches"/{launcher.aot,rank.aot,rank.path}; do
    [[ ! -f $file ]] || cache_files+=("$file")
  done
}

# Sets caches to the folder of the AOT caches, which hold for one JDK and one build only.
has_fresh_caches() {
  local file jars cache_files files stamp known=''
  caches=$cache_home/${jdk//[!A-Za-z0-9.]/_}
  [[ -f $caches/done ]] || return 1
  list_cached_files
  files=("${jars[@]}" ${cache_files[@]+"${cache_files[@]}"})
  stamp=$(stamp_of "${files[@]}")
  IFS= read -r -d '' known 2>/dev/null <"$caches/stamp"
  [[ -z $stamp || $known != "$stamp"$'\n' ]] || return 0
  # A JVM turns a cache down if a jar's time has changed.
  for file in "${jars[@]}"; do [[ ! $file -nt $caches/done ]] || return 1; done
  [[ $(sums_of "${files[@]}") == "$(cat "$caches/done")" ]] || return 1
  printf '%s\n' "$stamp" 2>/dev/null >"$caches/stamp" || true
}

can_write_caches() { mkdir -p "$cache_home" 2>/dev/null && [[ -w $cache_home ]]; }

# A JVM does not start if a cache comes with an option such as -Xshare:off.
may_use_caches() {
  [[ -f $caches/launcher.aot && -z ${JAVA_TOOL_OPTIONS:-}${JDK_JAVA_OPTIONS:-}${_JAVA_OPTIONS:-} ]]
}

# create_cache NAME JAVA_OPTION... makes NAME.aot of a recorded run. Jobs run without it, only slower.
# It holds no machine code, since hosts with other processors may share it.
create_cache() {
  local cache=$caches/$1.aot
  shift
  "$jdk/bin/java" -XX:AOTMode=create -XX:AOTConfiguration="$cache.record" -XX:AOTCache="$cache.new" \
    -XX:+UnlockDiagnosticVMOptions -XX:-AOTAdapterCaching "$@" && mv "$cache.new" "$cache"
}

# rehearse [MORE_PROGRAMS...] runs a job, and records its launcher and its first rank.
# The rank compiles the methods on a small message's path, and no others, with C1. Ranks then compile those without profiling
# code at first, and with C2 only after many calls. No profile is kept: C2 must optimise for the user's program.
# The empty profile brings in the classes that read any text file, a hostfile included.
rehearse() {
  local classes training=(-Xcomp -XX:TieredStopAtLevel=2 -XX:-Inline -XX:CompileCommand=quiet)
  for classes in Buf Request spi.{BufView,RequestSets} datatype.ElementType {trace,fabric,core.{progress,protocol,shm}}.\* \
    core.comm.{Communicator,Arguments,ArrayOverloads,BlockingCollectives,Board\*} core.memory.{Memory,Region} \
    core.operation.{DirectGateway,Context,OperationRequest,Spares,Messaging,Exchange,CallLog,Board\*}; do
    training+=("-XX:CompileCommand=compileonly,io.jmpi.$classes::*")
  done
  echo 'format = 1' >"$caches/work/profile"
  "$jdk/bin/java" -XX:AOTMode=record -XX:AOTConfiguration="$caches/launcher.aot.record" "${launcher_options[@]}" \
    -Dio.jmpi.launch.caches="$caches" io.jmpi.cli.JmpiExec --timeout 60 -iface lo -genv JMPI_FABRIC_PROVIDER tcp \
    --profile "$caches/work/profile" \
    --trace "$caches/work/trace" -n 1 java -XX:AOTMode=record -XX:AOTConfiguration="$caches/rank.aot.record" \
    "${training[@]}" -Xmx256m -cp "$rank_path" "$rehearsal" \
    : -n 1 -XX:TieredStopAtLevel=1 -cp "$caches/work" "$rehearsal" "$@"
}

make_caches_if_still_stale() (
  local jar jars cache_files lib=${class_path##*:} rank_path='' rehearsal=io.jmpi.core.runtime.Rehearsal
  has_fresh_caches && return
  rm -rf "$caches"
  mkdir -p "$caches/work" && cd "$caches/work" || return
  # Before the rehearsal, so that a jar that changes meanwhile shows, and a full disk costs no time.
  list_cached_files
  sums_of "${jars[@]}" >"$caches/sums" || return
  unset JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS "${!JMPI_@}" "${!SLURM_@}" "${!FI_@}"
  unset OMPI_MCA_orte_default_hostfile HYDRA_HOST_FILE I_MPI_HYDRA_HOST_FILE
  for jar in jmpi-api jmpi-core jmpi-collectives jmpi-fabric jmpi-native jmpi-text jmpi-trace jmpi-profile jna-jpms; do
    rank_path=${rank_path:+$rank_path:}${lib%/*}/$jar.jar
  done
  # A third rank shares no memory with the others, and so brings in libfabric, if that works here.
  if rehearse : -n 1 -XX:TieredStopAtLevel=1 -env JMPI_SHM_DIRECTORY "$caches/work" -cp "$caches/work" "$rehearsal" ||
    { rm -rf trace && rehearse; }; then
    create_cache launcher "${launcher_options[@]}" &
    create_cache rank -XX:+UseG1GC -Xmx256m --enable-native-access=ALL-UNNAMED -cp "$rank_path" &&
      printf %s "$rank_path" >"$caches/rank.path"
    wait
  fi
  rm -rf "$caches/work" "$caches"/*.record "$caches"/*.new
  list_cached_files
  if ((${#cache_files[@]} > 0)) && ! { sync "${cache_files[@]}" && sums_of "${cache_files[@]}" >>"$caches/sums"; }; then
    rm -f "${cache_files[@]}"
  fi
  touch "$caches/sums" && mv "$caches/sums" "$caches/done"
)

find_or_make_caches() {
  has_fresh_caches && return
  if ! can_write_caches; then
    cache_home=${XDG_CACHE_HOME:-${HOME:-}/.cache}/jmpi/aot/${root//[!A-Za-z0-9.]/_}
    has_fresh_caches && return
  fi
  can_write_caches && with_lock "$cache_home" make_caches_if_still_stale 2>/dev/null && has_fresh_caches
}

# start_command MAIN_CLASS ARGUMENT...
start_command() {
  # In the C locale, a JVM destroys every argument and file name that is not ASCII.
  case ${LC_CTYPE:-${LANG:-C}} in C | POSIX) export LC_CTYPE=C.UTF-8 ;; esac
  case ${LC_ALL:-} in C | POSIX) export LC_ALL=C.UTF-8 ;; esac
  # HotSpot takes SIGUSR2 for itself unless it is given another signal. RankProcess gives ranks the same.
  [[ $1 != io.jmpi.cli.JmpiExec || $OSTYPE != linux* ]] || export _JAVA_SR_SIGNUM=${_JAVA_SR_SIGNUM:-58}
  prepare
  # The launcher does little work, and the JVM's own warnings must not get into the job's output.
  launcher_options=(-XX:TieredStopAtLevel=1 -XX:-UsePerfData -Xms16m -Xlog:disable -cp "$class_path")
  if find_or_make_caches && may_use_caches; then
    launcher_options+=(-XX:AOTCache="$caches/launcher.aot" -Dio.jmpi.launch.caches="$caches")
  fi
  # The searches and the simulator compute for seconds or minutes, and need the optimising compiler.
  if [[ $1 == io.jmpi.cli.Jmpi && ${2:-} =~ ^(schedule|simulate|tune)$ ]]; then
    launcher_options=(-XX:+UseParallelGC -XX:-UsePerfData -Xlog:disable -cp "$class_path")
    # With its own limits this collector works on a full heap for minutes, deaf to signals, before it gives up.
    launcher_options+=(-XX:GCTimeLimit=90 -XX:GCHeapFreeLimit=20)
  fi
  # Under a launcher, jmpi bench is itself a rank, and needs a rank's JVM.
  if [[ $1 == io.jmpi.cli.Jmpi && ${2:-} == bench ]]; then
    launcher_options=(-XX:+UseG1GC -Xms48m -Xlog:disable -cp "$class_path")
    [[ ! -d /sys/kernel/mm/transparent_hugepage ]] || launcher_options+=(-XX:+UseTransparentHugePages)
    launcher_options+=("-Dio.jmpi.cli.jmpiexec=$root/bin/jmpiexec") # what the start-up benchmark times
  fi
  if [[ $1 == io.jmpi.cli.Jmpi && ${2:-} == tune ]]; then
    launcher_options+=("-Dio.jmpi.cli.jmpiexec=$root/bin/jmpiexec") # what starts the trials
  fi
  # jmpi doctor, jmpi bench and jmpi tune load native libraries.
  [[ $1 != io.jmpi.cli.Jmpi ]] || launcher_options+=(--enable-native-access=ALL-UNNAMED)
  exec "$jdk/bin/java" "${launcher_options[@]}" "$@"
}
