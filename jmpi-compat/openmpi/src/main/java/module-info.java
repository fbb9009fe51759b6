import org.jspecify.annotations.NullMarked;

/** The API of Open MPI's Java binding, as a layer over {@code io.jmpi}. */
@NullMarked
module io.jmpi.compat.openmpi {
    requires static org.jspecify;
    requires io.jmpi;

    exports mpi;
}
