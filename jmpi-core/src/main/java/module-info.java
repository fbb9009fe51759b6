import org.jspecify.annotations.NullMarked;

/** The jmpi runtime. It exports nothing to programs. */
@NullMarked
@SuppressWarnings("module") // the modules named here are built later
module io.jmpi.core {
    requires static org.jspecify;
    requires transitive io.jmpi;
    requires com.sun.jna;
    requires io.jmpi.jni;
    requires java.management;
    requires jdk.management;

    exports io.jmpi.core.bootstrap to
            io.jmpi.cli,
            io.jmpi.fabric,
            io.jmpi.launch;
    exports io.jmpi.core.memory to
            io.jmpi.bench,
            io.jmpi.cli,
            io.jmpi.fabric,
            io.jmpi.trace;
    exports io.jmpi.core.observe to
            io.jmpi.trace;
    exports io.jmpi.core.operation to
            io.jmpi.trace;
    exports io.jmpi.core.profile to
            io.jmpi,
            io.jmpi.cli,
            io.jmpi.profile;
    exports io.jmpi.core.protocol to
            io.jmpi.trace;
    exports io.jmpi.core.schedule to
            io.jmpi.cli,
            io.jmpi.collectives,
            io.jmpi.trace,
            io.jmpi.tune;
    exports io.jmpi.core.settings to
            io.jmpi.cli,
            io.jmpi.collectives,
            io.jmpi.fabric,
            io.jmpi.launch,
            io.jmpi.profile,
            io.jmpi.trace,
            io.jmpi.tune;
    exports io.jmpi.core.shm to
            io.jmpi.cli;
    exports io.jmpi.core.transport to
            io.jmpi.cli,
            io.jmpi.fabric;

    uses io.jmpi.core.observe.TracerProvider;
    uses io.jmpi.core.profile.ProfileProvider;
    uses io.jmpi.core.schedule.PlannerProvider;
    uses io.jmpi.core.transport.FabricProvider;

    provides io.jmpi.spi.LocalReducer with
            io.jmpi.core.reduce.CoreLocalReducer;
    provides io.jmpi.spi.MpiProvider with
            io.jmpi.core.runtime.CoreProvider;
}
