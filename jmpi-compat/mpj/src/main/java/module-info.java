import org.jspecify.annotations.NullMarked;

/** The API of MPJ Express, as a layer over {@code io.jmpi}. */
@NullMarked
module io.jmpi.compat.mpj {
    requires static org.jspecify;
    requires io.jmpi;

    exports mpi;
    exports mpjbuf;
    exports mpjdev;
    exports mpjdev.natmpjdev;
    exports xdev;
}
