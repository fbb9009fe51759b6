import org.jspecify.annotations.NullMarked;

/** The programming interface of jmpi. Start at {@link io.jmpi.Mpi}. */
@NullMarked
@SuppressWarnings("module") // io.jmpi.core is built later
module io.jmpi {
    requires static org.jspecify;
    requires jdk.unsupported;

    exports io.jmpi;
    exports io.jmpi.datatype to
            io.jmpi.core,
            io.jmpi.bench,
            io.jmpi.trace;
    exports io.jmpi.spi to
            io.jmpi.core,
            io.jmpi.junit,
            io.jmpi.bench,
            io.jmpi.trace;

    uses io.jmpi.spi.LocalReducer;
    uses io.jmpi.spi.MpiProvider;
}
