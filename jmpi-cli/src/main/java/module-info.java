import org.jspecify.annotations.NullMarked;

/** The command lines of jmpiexec and jmpi. It exports nothing. */
@NullMarked
module io.jmpi.cli {
    requires static org.jspecify;
    requires info.picocli;
    requires io.jmpi.bench;
    requires io.jmpi.core;
    requires io.jmpi.launch;
    requires io.jmpi.profile;
    requires io.jmpi.text;
    requires io.jmpi.trace;
    requires io.jmpi.tune;
    requires java.compiler;
    requires jdk.compiler;
    requires jdk.management;

    opens io.jmpi.cli to
            info.picocli;
    opens io.jmpi.cli.bench to
            info.picocli;
    opens io.jmpi.cli.doctor to
            info.picocli,
            io.jmpi;
    opens io.jmpi.cli.options to
            info.picocli;
    opens io.jmpi.cli.report to
            info.picocli;
    opens io.jmpi.cli.schedule to
            info.picocli;
    opens io.jmpi.cli.simulate to
            info.picocli;
    opens io.jmpi.cli.tune to
            info.picocli;
}
