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
  for module in "$root"/jmpi "$root"/jmpi-* "$root"/native; do
    [[ $module == */jmpi-tests || $module == */jmpi-junit ]] || sources+=("$module/pom.xml" "$module/src/main")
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
  (cd "$root" && JAVA_HOME=$jdk "$mvn" -B -q -Dquick -Dmaven.test.skip=true package -pl jmpi-cli -am) ||
    die "the build failed"
}

# start_command MAIN_CLASS ARGUMENT...
start_command() {
  find_jdk || die "found no JDK $jdk_version or later; set JAVA_HOME to one, or let $root/scripts/run install it"
  if is_stale; then
    with_build_lock build_if_still_stale || exit
  fi
  exec "$jdk/bin/java" -XX:TieredStopAtLevel=1 -XX:-UsePerfData -Xms16m -cp "$cli_jar:$target/lib/*" "$@"
}
