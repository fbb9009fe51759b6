import org.jspecify.annotations.NullMarked;

/** Starts and supervises ranks. It exports nothing to programs. */
@NullMarked
@SuppressWarnings("module") // the modules named here are built later
module io.jmpi.launch {
    requires static org.jspecify;
    requires io.jmpi.core;
    requires jdk.unsupported;

    exports io.jmpi.launch to
            io.jmpi.cli,
            io.jmpi.junit;
    exports io.jmpi.launch.placement to
            io.jmpi.cli;
}
