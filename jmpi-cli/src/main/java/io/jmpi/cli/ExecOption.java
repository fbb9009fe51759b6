package io.jmpi.cli;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The options of jmpiexec, from which both {@link ExecArguments} and {@link ExecHelp} work. */
enum ExecOption {
    RANKS("-n -np", "N", "How many ranks to start (default: 1)."),
    CLASS_PATH("-cp -classpath --class-path", "PATH", "The program's class path. jmpi is added."),
    TIMEOUT("--timeout", "SECONDS", "End the job after this time, with code 110."),
    PROPERTY("-D", "NAME=VALUE", "A system property or setting: -Djmpi.transport=shm."),
    EXTRA("-X", "OPTION", "An -X or -XX option for each JVM: -Xmx2g."),
    JVM("-J", "OPTION", "Any other option for each JVM: -J-ea."),
    HELP("-h -help --help", "", "Print this help."),
    VERSION("--version", "", "Print the version.");

    private final String names;
    private final String label;
    private final String help;

    ExecOption(String names, String label, String help) {
        this.names = names;
        this.label = label;
        this.help = help;
    }

    static @Nullable ExecOption named(String name) {
        for (ExecOption option : values()) {
            if (option.names().contains(name)) {
                return option;
            }
        }
        return null;
    }

    static List<String> allNames() {
        List<String> all = new ArrayList<>();
        for (ExecOption option : values()) {
            all.addAll(option.names());
        }
        return all;
    }

    List<String> names() {
        return List.of(names.split(" ", -1));
    }

    /** What its value is called; empty if it takes none. */
    String label() {
        return label;
    }

    String help() {
        return help;
    }

    /** Its value follows in the same word, as with {@code java}. */
    boolean isForJvm() {
        return this == PROPERTY || this == EXTRA || this == JVM;
    }
}
