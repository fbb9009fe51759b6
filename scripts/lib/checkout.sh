# shellcheck shell=bash
# Where the commands find things in the checkout in $root, which is built when it is stale.

# shellcheck source=scripts/lib/jdk.sh
. "${root:?}/scripts/lib/jdk.sh"
# shellcheck source=scripts/lib/start.sh
. "$root/scripts/lib/start.sh"

target=$root/jmpi-cli/target
cli_jar=$target/jmpi-cli.jar # written last, by every build that packages the commands
class_path="$cli_jar:$target/lib/*"
cache_home=$target/aot

# Folders count too: their times reveal a file that was removed.
is_stale() {
  local module sources=("$root/pom.xml")
  [[ -f $cli_jar ]] || return 0
  for module in "$root"/jmpi "$root"/jmpi-* "$root"/jmpi-compat/* "$root"/native; do
    [[ $module =~ /jmpi-(tests|suites|junit|archive)$ ]] ||
      sources+=("$module"/{pom.xml,build.sh,src/main})
  done
  [[ -n $(find "${sources[@]}" -newer "$cli_jar" ! -name '.*' ! -name '*~' -print -quit 2>/dev/null) ]]
}

with_build_lock() { with_lock "$root" "$@"; }

build_if_still_stale() {
  is_stale || return 0
  [[ -w $root ]] || die "$root needs a build, but cannot be written to"
  find_maven || die "building takes Maven; $root/scripts/run installs it"
  say "building $root"
  local log
  log=$(cd "$root" && JAVA_HOME=$jdk "$mvn" -B -q -Dquick -Dmaven.test.skip=true package -pl jmpi-cli -am 2>&1) ||
    die "the build failed:"$'\n'"$log"
}

# Sets jdk, and makes sure that the jars are there.
prepare() {
  find_jdk || die "found no JDK $jdk_version or later; set JAVA_HOME to one, or let $root/scripts/run install it"
  if is_stale; then
    with_build_lock build_if_still_stale || exit
  fi
}
