package mpi;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.Pending;
import org.jspecify.annotations.Nullable;

/** A send or receive in flight. */
final class Transfer {
    final io.jmpi.Request request;

    private final @Nullable Region into;
    private final @Nullable Pending<byte[]> frame;

    /** A send, or a receive of primitives. */
    Transfer(io.jmpi.Request request, @Nullable Region into) {
        this.request = request;
        this.into = into;
        frame = null;
    }

    /** A receive of bytes that {@link #finish} decodes. */
    Transfer(Pending<byte[]> frame, Region into) {
        this.request = frame;
        this.into = into;
        this.frame = frame;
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

    /** Waits, and puts received objects in their array. */
    Status finish() {
        try {
            io.jmpi.Status outcome = await(request);
            Status status = new Status(outcome, null);
            if (into == null || outcome.cancelled() || outcome.bytes() == 0) {
                return status;
            }
            if (frame != null && into.holdsObjects()) {
                return status.withElements(Serializer.read(frame.get(), 0, into), true);
            }
            int elements =
                    (int) (outcome.bytes() / Math.max(1, into.map().element.bytes()));
            if (frame != null) {
                unpack(frame.get(), elements, into);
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
        byte[] packed = new byte[Packing.size(into.count(), into.map())];
        Packing.pack(into, packed, 0);
        System.arraycopy(message, 0, packed, 0, Math.min(message.length, packed.length));
        Packing.unpack(packed, 0, into);
    }
}
