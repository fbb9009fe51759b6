#!/usr/bin/env bash
# Takes the options of MPJ Express's launcher, and runs jmpiexec --compat mpj; see docs/migration.md.
set -euo pipefail
# Not readlink -f, which only some systems have.
self=${BASH_SOURCE[0]}
[[ $self == /* ]] || self=$PWD/$self
while [[ -L $self ]]; do
    link=$(readlink "$self")
    [[ $link == /* ]] && self=$link || self=${self%/*}/$link
done
here=$(cd -P "${self%/*}" && pwd)

usage() {
    cat <<'END'
usage: mpjrun.sh [options] MainClass [arguments]
       mpjrun.sh [options] -jar app.jar [arguments]
  -np N                the number of ranks (1 by default)
  -dev DEVICE          multicore runs on this host; niodev, hybdev and mxdev run on the hosts of
                       the machines file; so does native, the default, if you name one
  -machinesfile FILE   one host on each line (./machines for niodev, hybdev and mxdev)
  -wdir FOLDER         the working folder of the ranks
  -cp PATH             the class path (CLASSPATH and the working folder by default)
  -Dname=value, -X...  options for each JVM, as are -ea, -verbose and --enable-preview
  --dry-run            show what would run, and start nothing
Options that tune MPJ Express's daemons are accepted and ignored.
main gets three arguments before its own. For mpiJava 1.2, use jmpiexec --compat mpijava.
END
}

refuse() {
    echo "mpjrun.sh: $1" >&2
    exit 2
}

absolute() {
    case $1 in /*) printf '%s' "$1" ;; *) printf '%s' "$PWD/$1" ;; esac
}

ranks=1 device='' machines='' folder='' class_path='' program=''
options=()
while [ $# -gt 0 ] && [ -z "$program" ]; do
    option=$1
    shift
    case $option in
        -np | -dev | -machinesfile | -wdir | -cp | -classpath | -jar | -dport | -mpjport | -sport | -psl | -debug | \
            -localport | -headnodeip | --add-opens | --add-exports | --add-modules)
            [ $# -gt 0 ] || refuse "$option needs a value"
            value=$1
            shift
            case $option in
                -np) ranks=$value ;;
                -dev) device=$(printf '%s' "$value" | tr '[:upper:]' '[:lower:]') ;;
                -machinesfile) machines=$value ;;
                -wdir) folder=$value ;;
                -cp | -classpath) class_path=${class_path:+$class_path:}$value ;;
                -jar) program=$value ;;
                -debug) echo "mpjrun.sh: -debug is ignored; jmpiexec has --debug RANK" >&2 ;;
                --add-*) options+=("-J$option=$value") ;;
            esac
            ;;
        -h | -help | --help)
            usage
            exit
            ;;
        -src | -profile | -localloader) ;;
        -yarn) refuse "-yarn is not supported" ;;
        -D* | -X* | --dry-run) options+=("$option") ;;
        -ea* | -da* | -esa | -dsa | -enable* | -disable* | -server | -verbose* | -javaagent:* | -agent* | --enable-* | --add-*=* | \
            --sun-misc-*)
            options+=("-J$option")
            ;;
        -*) refuse "unknown option $option; see mpjrun.sh -h" ;;
        *) program=$option ;;
    esac
done
[ -n "$program" ] || refuse "name a main class or a jar; see mpjrun.sh -h"

case $device in
    multicore | smpdev) machines='' options+=(-hosts localhost) ;;
    '' | native) ;;
    niodev | hybdev | mxdev) machines=${machines:-machines} ;;
    *) refuse "unknown device $device: use multicore, niodev, hybdev, mxdev or native" ;;
esac
if [ -n "$machines" ]; then
    [ -r "$machines" ] || refuse "cannot read the machines file $machines"
    options+=(-f "$machines")
fi

if [ -n "$folder" ]; then
    folder=$(absolute "$folder")
    options+=(-wdir "$folder")
fi
case $program in
    *.jar | *.java)
        if [ ! -e "$program" ] && [ -e "$folder/$program" ]; then
            program=$folder/$program
        fi
        ;;
    *)
        # MPJ Express finds classes in the working folder, whatever the class path says.
        class_path=${class_path:-${CLASSPATH:-}}
        class_path=${class_path:+$class_path:}${folder:+$folder:}$PWD
        ;;
esac
if [ -n "$class_path" ]; then
    options+=(-cp "$class_path")
fi
exec "$here/jmpiexec" --compat mpj -n "$ranks" ${options[@]+"${options[@]}"} "$program" "$@"
