# shellcheck shell=bash
# Where the commands find things in the unpacked archive in $root, to which nothing is ever written.

# shellcheck source=scripts/lib/jdk.sh
. "${root:?}/lib/sh/jdk.sh"
# shellcheck source=scripts/lib/start.sh
. "$root/lib/sh/start.sh"

cli_jar=$root/lib/jmpi-cli.jar
class_path="$root/lib/*"
cache_home=${XDG_CACHE_HOME:-${HOME:-}/.cache}/jmpi/aot/${root//[!A-Za-z0-9.]/_}

# Sets jdk, and disowns the caches of another archive that was in this folder.
prepare() {
  find_jdk || die "found no JDK $jdk_version or later; set JAVA_HOME to one"
  # Unpacking keeps the files' times, so the caches of a replaced archive may well be newer than its successor.
  if [[ $cli_jar -nt $cache_home/archive || $cli_jar -ot $cache_home/archive ]]; then
    { mkdir -p "$cache_home" && rm -f "$cache_home"/*/done && touch -r "$cli_jar" "$cache_home/archive"; } 2>/dev/null
  fi
}
