package mpi;

import java.util.Arrays;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What MPJ Express does otherwise than mpiJava 1.2, whose module has a class of the same name. */
final class Dialect {
    /** Whether a reduction in place changes the objects that were passed, and not only their array. */
    static final boolean ACCUMULATES_IN_OWN_OBJECTS = true;

    private static final Set<String> DEVICES = Set.of("jmpi", "smpdev", "niodev", "hybdev", "mxdev", "native");

    private Dialect() {}

    /** The arguments, less the rank, size and device name if a launcher put them in front. */
    static String[] ownArguments(String[] args, int rank) {
        boolean prefixed = args.length >= 3
                && args[2] != null
                && DEVICES.contains(args[2])
                && args[0].equals(Integer.toString(rank));
        return Arrays.copyOfRange(args, prefixed ? 3 : 0, args.length);
    }

    /** What {@code Testsome} returns if no request is active. */
    static Status[] noneActive() {
        return new Status[0];
    }

    /** Null unless it is an {@link mpjbuf.Buffer}. */
    static @Nullable Parcel parcel(@Nullable Object buffer) {
        return buffer instanceof mpjbuf.Buffer packed ? new BufferParcel(packed) : null;
    }
}
