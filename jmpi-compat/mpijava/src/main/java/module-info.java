import org.jspecify.annotations.NullMarked;

/** The API of mpiJava 1.2, as a layer over {@code io.jmpi}. */
@NullMarked
module io.jmpi.compat.mpijava {
    requires static org.jspecify;
    requires io.jmpi;

    exports mpi;
}
