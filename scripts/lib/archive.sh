# shellcheck shell=bash
# Where the commands find things in the unpacked archive in $root, to which nothing is ever written.

# shellcheck source=scripts/lib/jdk.sh
. "${root:?}/lib/sh/jdk.sh"
# shellcheck source=scripts/lib/start.sh
. "$root/lib/sh/start.sh"

cli_jar=$root/lib/jmpi-cli.jar
class_path="$root/lib/*"
cache_home=${XDG_CACHE_HOME:-${HOME:-}/.cache}/jmpi/aot/${root//[!A-Za-z0-9.]/_}

# Sets jdk.
prepare() {
  find_jdk || die "found no JDK $jdk_version or later; set JAVA_HOME to one"
}
