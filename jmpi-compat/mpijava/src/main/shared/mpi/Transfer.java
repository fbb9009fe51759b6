package mpi;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.Pending;
import org.jspecify.annotations.Nullable;

/** A send or receive in flight. */
final class Transfer {
    final io.jmpi.Request request;

    private final @Nullable Region into;
    private final @Nullable Region landing;
    private final @Nullable Pending<byte[]> frame;

    /** A send, or a receive of primitives that writes to {@link Region#landing()}. */
    Transfer(io.jmpi.Request request, @Nullable Region into, @Nullable Region landing) {
        this.request = request;
        this.into = into;
        this.landing = landing;
        frame = null;
    }

    /** A receive of bytes that {@link #finish} decodes. */
    Transfer(Pending<byte[]> frame, Region into) {
        this.request = frame;
        this.into = into;
        this.frame = frame;
        landing = null;
    }

    /** Waits through interrupts: the old API has no way to report one and leave the operation valid. */
    static io.jmpi.Status await(io.jmpi.Request request) {
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    return request.await();
                } catch (MpiException e) {
                    if (e.errorClass() != ErrorClass.INTERRUPTED || !Thread.interrupted()) {
                        throw e;
                    }
                    interrupted = true;
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Whether {@link #finish} would return or throw at once. */
    boolean isOver() {
        try {
            return request.test();
        } catch (MpiException e) {
            return true;
        }
    }

    /** Waits, and stores what did not arrive in place. */
    Status finish() {
        try {
            io.jmpi.Status outcome = await(request);
            Status status = new Status(outcome, null);
            if (into == null || outcome.cancelled() || status.source == Codes.PROC_NULL) {
                return status;
            }
            if (into.array() instanceof Parcel parcel) {
                int bytes = (int) outcome.bytes();
                if (frame != null) {
                    System.arraycopy(frame.get(), 0, parcel.room(bytes), 0, bytes);
                }
                parcel.filled(bytes);
                return status.withElements(bytes, false);
            }
            if (outcome.bytes() == 0) {
                return into.map().size == 0 ? status.withEmptyItems(into.count()) : status;
            }
            if (frame != null && into.holdsObjects()) {
                return status.withElements(Serializer.read(frame.get(), 0, into), true);
            }
            if (frame == null && landing != null) {
                Dialect.refuseSections(landing, outcome.bytes());
            }
            int elements =
                    (int) (outcome.bytes() / Math.max(1, into.map().element.bytes()));
            if (frame != null) {
                unpack(frame.get(), elements, into);
            } else if (landing != null && !landing.array().equals(into.array())) {
                into.scatter(landing.array(), elements);
            }
            return status.withElements(elements, false);
        } catch (MpiException e) {
            throw Errors.of(e);
        }
    }

    /** For a message of primitives that the program had counted as objects. What it does not reach stays as it is. */
    private static void unpack(byte[] message, int elements, Region into) {
        if (elements > into.elements()) {
            throw Errors.of("a message of " + elements + " elements does not fit " + into.elements());
        }
        Region flat = into.flatBlank(elements);
        Packing.unpack(message, 0, flat);
        into.scatter(flat.array(), elements);
    }
}
