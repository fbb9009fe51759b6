import org.jspecify.annotations.NullMarked;

/** Records a rank's calls in a trace file, whose format it defines. It exports nothing to programs. */
@NullMarked
@SuppressWarnings("module") // the modules named here are built later
module io.jmpi.trace {
    requires static org.jspecify;
    requires io.jmpi.core;

    exports io.jmpi.trace to
            io.jmpi.cli,
            io.jmpi.tune;

    provides io.jmpi.core.observe.TracerProvider with
            io.jmpi.trace.FileTracerProvider;
}
