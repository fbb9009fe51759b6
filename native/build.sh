#!/bin/sh
# usage: build.sh JAVA_HOME OUTPUT_FOLDER ARCHITECTURE [COMPILER_FLAG...]
# Builds the library for this machine, whose os.arch is given, and for x86-64 and AArch64 where there is a cross
# compiler. A library that cannot be built is left out, and jmpi then takes its pure-Java paths on that architecture.
set -eu
jdk=$1
folder=$2
own=$3
shift 3

# build ARCHITECTURE COMPILER [FLAG...]
build() {
  architecture=$1
  compiler=$2
  shift 2
  if ! echo '#include <linux/futex.h>' | "$compiler" -E - >/dev/null 2>&1; then
    echo "jmpi: no C compiler ($compiler) with headers, so the JNI library for $architecture is left out" >&2
    return
  fi
  mkdir -p "$folder"
  "$compiler" -std=c11 -O2 -Wall -Wextra -shared -fPIC -fvisibility=hidden -s "$@" -I"$jdk/include" \
    -I"$jdk/include/linux" -o "$folder/libjmpi-linux-$architecture.so" "$(dirname "$0")"/src/main/c/*.c
}

build "$own" "${CC:-cc}" "$@"
[ "$own" = amd64 ] || build amd64 x86_64-linux-gnu-gcc "$@"
[ "$own" = aarch64 ] || build aarch64 aarch64-linux-gnu-gcc "$@"
