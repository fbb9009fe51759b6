#!/bin/sh
# usage: build.sh JAVA_HOME OUTPUT [COMPILER_FLAG...]
# Without a C compiler the library is left out, and jmpi takes its pure-Java paths.
set -eu
jdk=$1
output=$2
shift 2
compiler=${CC:-cc}
if ! command -v "$compiler" >/dev/null 2>&1; then
  echo "jmpi: no C compiler ($compiler), so the JNI library is left out" >&2
  exit 0
fi
mkdir -p "$(dirname "$output")"
"$compiler" -std=c11 -O2 -Wall -Wextra -shared -fPIC -fvisibility=hidden -s "$@" \
  -I"$jdk/include" -I"$jdk/include/linux" -o "$output" "$(dirname "$0")/src/main/c/jmpi.c"
