import org.jspecify.annotations.NullMarked;

/** Benchmarks between ranks, written on the public API. It exports nothing to programs. */
@NullMarked
@SuppressWarnings("module") // io.jmpi.cli is built later
module io.jmpi.bench {
    requires static org.jspecify;
    requires io.jmpi;

    exports io.jmpi.bench to
            io.jmpi.cli;
}
