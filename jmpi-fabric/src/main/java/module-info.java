import org.jspecify.annotations.NullMarked;

/** The libfabric transport. It exports nothing. */
@NullMarked
module io.jmpi.fabric {
    requires static org.jspecify;
    requires io.jmpi.core;
    requires io.jmpi.jni;

    provides io.jmpi.core.transport.FabricProvider with
            io.jmpi.fabric.LibfabricProvider;
}
