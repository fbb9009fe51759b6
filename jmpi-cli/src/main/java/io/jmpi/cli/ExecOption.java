package io.jmpi.cli;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The options of jmpiexec, from which both {@link OptionReader} and {@link ExecHelp} work. Each name is also read with
 * the other number of dashes.
 */
public enum ExecOption {
    // Of one program.
    RANKS("-n -np -c", "N", "How many ranks to start (default: the hosts' slots, or 1 without hosts)."),
    HOSTS("-hosts -host -H", "LIST", "Hosts, each with its slots or without: a,b:4,node[1-8]."),
    HOSTFILE("-f -hostfile -machinefile", "FILE", "A file of lines such as a:4 or a slots=4."),
    FOLDER("-wdir -wd", "FOLDER", "The ranks' working folder."),
    SEARCH_PATH("-path", "FOLDERS", "Look for the executable here before the PATH."),
    ENV("-env", "NAME VALUE", "Set a variable for this program."),
    ENV_LIST("-envlist", "NAMES", "Pass only these variables to this program."),
    ENV_NONE("-envnone", "", "Pass none of the launcher's variables to this program."),
    ENV_ALL("-envall", "", "Pass all of them to this program."),
    EXPORT("-x", "NAME[=VALUE]", "Pass or set a variable; before the first program, for all."),
    CLASS_PATH("-cp -classpath --class-path", "PATH", "The program's class path. jmpi is added."),
    COMPAT("--compat", "API", "Run a program of the package mpi: openmpi, mpj or mpijava."),
    PROPERTY("-D", "NAME=VALUE", "A system property or setting: -Djmpi.transport=shm."),
    EXTRA("-X", "OPTION", "An -X or -XX option for each JVM: -Xmx2g."),
    JVM("-J", "OPTION", "Any other JVM option: -J-ea. In all three, %r becomes the rank."),

    // Of the whole job, from here on.
    CONFIG_FILE("-configfile --app", "FILE", "Read programs and their options from a file, one on each line."),
    PER_HOST("-ppn -N -npernode -perhost", "N", "Ranks for each host, whatever its slots."),
    ONE_PER_HOST("-pernode", "", "One rank for each host."),
    MAP_BY("--map-by", "POLICY", "slot (default), node or ppr:N:node; add :PE=N for N cores a rank."),
    BY_HOST("-bynode -rr", "", "The same as --map-by node."),
    BY_SLOT("-byslot -bycore", "", "The same as --map-by slot."),
    CORES_PER_RANK("--cpus-per-proc --cpus-per-rank", "N", "The same as :PE=N."),
    OVERSUBSCRIBE("--oversubscribe", "", "Allow more ranks than slots."),
    NO_OVERSUBSCRIBE("--nooversubscribe", "", "Refuse more ranks than slots, on one host too."),
    BIND_TO("--bind-to", "UNIT", "none, core, core:N or socket (default: an equal share of the cores)."),
    GLOBAL_ENV("-genv", "NAME VALUE", "Set a variable for every rank."),
    GLOBAL_ENV_LIST("-genvlist", "NAMES", "Pass only these of the launcher's variables."),
    GLOBAL_ENV_NONE("-genvnone", "", "Pass none of them."),
    GLOBAL_ENV_ALL("-genvall", "", "Pass all of them (default)."),
    LABEL("-l -prepend-rank", "", "Start each line of output with its rank: [0]."),
    TAG("--tag-output", "", "The same in Open MPI's form: [1,0]<stdout>:."),
    OUT_PATTERN("-outfile-pattern -outfile", "FILE", "Write standard output to files; %r is the rank."),
    ERR_PATTERN("-errfile-pattern -errfile", "FILE", "The same for standard error."),
    OUTPUT_FOLDER("--output-filename", "FOLDER", "Copy output to FOLDER/1/rank.N/stdout and stderr."),
    STDIN("--stdin", "RANK", "The rank that reads standard input (default: 0), or none."),
    TIMEOUT("--timeout", "SECONDS", "End the job after this time, with code 110."),
    GRACE("--grace", "SECONDS", "The time between SIGTERM and SIGKILL when the job is stopped (default: 15)."),
    SURVIVE("--survive", "", "Go on when a rank dies: the setting jmpi.survive."),
    RESTARTS("--restarts", "N", "Start a failed job again, up to N times."),
    CHECK("--check", "", "Look for mistakes in the use of MPI, and end the job at one or at a deadlock."),
    PROFILE("--profile", "FILE", "Take settings and the placement from a profile."),
    TUNE("--tune", "FILE", "Try algorithms for the collectives as the job runs; write the fastest as a profile."),
    TRACE("--trace", "FOLDER", "Record each rank's operations there, for jmpi report."),
    LAUNCHER("-launcher -bootstrap", "NAME", "How to reach hosts: ssh, slurm or fork."),
    LAUNCHER_EXEC("-launcher-exec -bootstrap-exec", "FILE", "The program to run in place of ssh or srun."),
    FAN_OUT("--fan-out", "N", "How many hosts the launcher, and each agent, connects to (default: 32)."),
    LAUNCH_REPORT("--launch-report", "", "At the end, print how long the start took and what the launcher handled."),
    INTERFACE("-iface", "NAME", "The network interface or subnet: the setting jmpi.fabric.interface."),
    DEBUG("--debug", "RANK[:PORT]", "Make a rank wait for a debugger, on loopback (default port: 5005)."),
    DISPLAY_MAP("--display-map --report-bindings", "", "Show where each rank goes, then run."),
    DRY_RUN("--dry-run --do-not-launch", "", "Show where each rank would go, and start nothing."),
    HELP("-h --help", "", "Print this help."),
    VERSION("-V --version", "", "Print the version.");

    private final String names;
    private final String label;
    private final String help;

    ExecOption(String names, String label, String help) {
        this.names = names;
        this.label = label;
        this.help = help;
    }

    /** @param name a name without its dashes */
    static @Nullable ExecOption named(String name) {
        for (ExecOption option : values()) {
            if (!option.isForJvm() && isAmong(name, option.names)) {
                return option;
            }
        }
        return null;
    }

    static boolean isAmong(String name, String dashedNames) {
        for (String dashed : dashedNames.split(" ", -1)) {
            if (withoutDashes(dashed).equals(name)) {
                return true;
            }
        }
        return false;
    }

    static String withoutDashes(String name) {
        return name.substring(name.startsWith("--") ? 2 : 1);
    }

    static List<String> allNames() {
        List<String> all = new ArrayList<>();
        for (ExecOption option : values()) {
            if (!option.isForJvm()) {
                all.addAll(option.names());
            }
        }
        return all;
    }

    List<String> names() {
        return List.of(names.split(" ", -1));
    }

    /** What its value is called; empty if it takes none. */
    public String label() {
        return label;
    }

    String help() {
        return help;
    }

    /** Its value follows in the same word, as with {@code java}. */
    boolean isForJvm() {
        return this == PROPERTY || this == EXTRA || this == JVM;
    }

    /** It holds for every program, whichever it stands before. */
    boolean isForJob() {
        return compareTo(CONFIG_FILE) >= 0;
    }
}
