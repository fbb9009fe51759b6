import org.jspecify.annotations.NullMarked;

/** The transports between hosts: libfabric, and jmpi's own TCP. It exports nothing. */
@NullMarked
module io.jmpi.fabric {
    requires static org.jspecify;
    requires io.jmpi.core;
    requires io.jmpi.jni;

    provides io.jmpi.core.transport.FabricProvider with
            io.jmpi.fabric.NetworkProvider;
}
