import org.jspecify.annotations.NullMarked;

/** Benchmarks between ranks, written on the public API. It exports nothing to programs. */
@NullMarked
@SuppressWarnings("module") // io.jmpi.cli is built later
module io.jmpi.bench {
    requires static org.jspecify;
    requires com.google.gson;
    requires io.jmpi;
    requires io.jmpi.core;
    requires io.jmpi.text;
    requires java.management;
    requires org.apache.commons.csv;

    exports io.jmpi.bench to
            io.jmpi.cli;
    exports io.jmpi.bench.compare to
            io.jmpi.cli;
    exports io.jmpi.bench.report to
            io.jmpi.cli;
    exports io.jmpi.bench.result to
            io.jmpi.cli;
    exports io.jmpi.bench.suite to
            io.jmpi.cli;

    opens io.jmpi.bench.result to
            com.google.gson;
}
