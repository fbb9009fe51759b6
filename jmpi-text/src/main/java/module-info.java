import org.jspecify.annotations.NullMarked;

/** Reads and writes text files and pages. It exports nothing to programs. */
@NullMarked
@SuppressWarnings("module") // the modules named here are built later
module io.jmpi.text {
    requires static org.jspecify;
    requires org.apache.commons.io;

    exports io.jmpi.text to
            io.jmpi.bench,
            io.jmpi.cli,
            io.jmpi.collectives,
            io.jmpi.profile,
            io.jmpi.tune;
}
