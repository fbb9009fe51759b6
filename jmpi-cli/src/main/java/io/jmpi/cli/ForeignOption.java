package io.jmpi.cli;

import org.jspecify.annotations.Nullable;

/** Options of other launchers that have no counterpart. Those that would change what runs where are refused. */
enum ForeignOption {
    ALREADY_SO("--allow-run-as-root -q --quiet -disable-x -disable-hostname-propagation", 0, Treatment.ACCEPT, ""),
    TUNING(
            "--mca --gmca --omca --prtemca --pmixmca",
            2,
            Treatment.WARN,
            "it tunes Open MPI. For an interface there is -iface, for another ssh -launcher-exec, and for the rest"
                    + " see jmpi settings"),
    PREFIX("--prefix", 1, Treatment.WARN, "jmpiexec finds its own files on other hosts"),
    REPORTS(
            "-v -verbose -print-all-exitcodes --display-allocation --timestamp-output --report-state-on-timeout",
            0,
            Treatment.WARN,
            "jmpiexec has no such report, but it has --display-map and -l"),
    THREADS(
            "--use-hwthread-cpus",
            0,
            Treatment.WARN,
            "slots come from the list of hosts, and ranks are bound to whole cores"),
    RANKING(
            "--rank-by --rankfile -rf --nolocal --npersocket --bysocket",
            0,
            Treatment.REFUSE,
            "Place ranks with --map-by, or with a hostfile that has a line for each rank."),
    CPU_LIST("--cpu-set --cpu-list -binding", 0, Treatment.REFUSE, "Bind ranks with --bind-to."),
    STANDARD("-soft -arch -file", 0, Treatment.REFUSE, "Name the count with -n and the hosts with -hosts."),
    SURVIVAL(
            "-disable-auto-cleanup --enable-recovery --with-ft",
            0,
            Treatment.REFUSE,
            "To go on when a rank dies, give --survive."),
    PREFIX_PATTERN("-prepend-pattern", 0, Treatment.REFUSE, "Label output with -l."),
    MERGING("--merge-stderr-to-stdout", 0, Treatment.REFUSE, "Write 2>&1 in the shell.");

    enum Treatment {
        ACCEPT,
        WARN,
        REFUSE
    }

    final int values;
    final Treatment treatment;
    final String advice;
    private final String names;

    ForeignOption(String names, int values, Treatment treatment, String advice) {
        this.names = names;
        this.values = values;
        this.treatment = treatment;
        this.advice = advice;
    }

    /** @param name a name without its dashes */
    static @Nullable ForeignOption named(String name) {
        for (ForeignOption option : values()) {
            if (ExecOption.isAmong(name, option.names)) {
                return option;
            }
        }
        return null;
    }
}
