import org.jspecify.annotations.NullMarked;

/** The API of MPJ Express and mpiJava 1.2, as a layer over {@code io.jmpi}. */
@NullMarked
module io.jmpi.compat.mpj {
    requires static org.jspecify;
    requires io.jmpi;

    exports mpi;
    exports mpjbuf;
}
