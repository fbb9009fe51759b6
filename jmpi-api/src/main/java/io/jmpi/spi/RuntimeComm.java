package io.jmpi.spi;

import io.jmpi.AttributeKey;
import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.Phase;
import org.jspecify.annotations.Nullable;

/** How the API's static factories reach the runtime behind a communicator. */
public interface RuntimeComm extends Comm {
    /** A program's wrapper passes on questions for attributes, and with this key the runtime answers with itself. */
    final class Unwrapping {
        public static final AttributeKey<RuntimeComm> KEY = new AttributeKey<>("the runtime's communicator");

        private Unwrapping() {}
    }

    /** The communicator itself, or the one that it wraps. */
    static RuntimeComm of(Comm comm) {
        return comm instanceof RuntimeComm own
                ? own
                : comm.attribute(Unwrapping.KEY)
                        .orElseThrow(() -> new MpiException(
                                ErrorClass.COMM,
                                "a communicator must be jmpi's, or pass its attribute calls on to one of jmpi's"));
    }

    /** {@link #asOneCall(String)}, or null for a program's wrapper. */
    static @Nullable Phase asOneCall(Comm comm, String name) {
        return comm instanceof RuntimeComm own ? own.asOneCall(name) : null;
    }

    /** Until it is closed, a trace shows this thread's calls as parts of one call of the program's. Null if the job is not traced. */
    @Nullable
    Phase asOneCall(String name);

    @Override
    Phase phase(String name);

    WindowFactory windows();

    FileFactory files();

    TopologyFactory topologies();

    PartitionFactory partitions();

    TaskPoolFactory pools();

    Recovery recovery();

    Connections connections();
}
