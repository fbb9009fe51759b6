package mpi;

import io.jmpi.Buf;
import io.jmpi.compat.mpj.Sections;
import java.util.Arrays;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What MPJ Express does otherwise than mpiJava 1.2, whose module has a class of the same name. */
final class Dialect {
    /** Whether a reduction in place changes the objects that were passed, and not only their array. */
    static final boolean ACCUMULATES_IN_OWN_OBJECTS = true;

    /** Whether {@link #parcel} ever finds one. */
    static final boolean HAS_PARCELS = true;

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

    /** Sections travel as bytes, which match any type, so their headers would pass for numbers. */
    static void refuseSections(Region received, long bytes) {
        int size = received.map().element.bytes();
        if (size > 1 && bytes >= Long.BYTES + mpjbuf.Buffer.SECTION_OVERHEAD) {
            byte[] head = new byte[Long.BYTES];
            Buf<Object> all = received.buf();
            all.as(received.map().element.primitive(), 0, Long.BYTES / size).pack(Buf.of(head));
            if (Sections.areAt(head)) {
                throw Errors.of(
                        "the message holds the sections of an mpjbuf.Buffer: receive it into one, as MPI.PACKED");
            }
        }
    }

    /** Null unless it is an {@link mpjbuf.Buffer}. */
    static @Nullable Parcel parcel(@Nullable Object buffer) {
        return buffer instanceof mpjbuf.Buffer packed ? new BufferParcel(packed) : null;
    }
}
