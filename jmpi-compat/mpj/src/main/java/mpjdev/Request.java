package mpjdev;

import org.jspecify.annotations.Nullable;

/** A non-blocking operation of a {@link Comm}. */
public final class Request {
    private final mpi.Request request;
    private final @Nullable Status given;

    Request(mpi.Request request, @Nullable Status given) {
        this.request = request;
        this.given = given;
    }

    /** Waits for completion. */
    public Status iwait() {
        Status status = LayeredComm.get(request::Wait);
        if (given == null) {
            return status;
        }
        given.source = status.source;
        given.tag = status.tag;
        given.count = status.count;
        given.numEls = status.numEls;
        given.countInBytes = status.countInBytes;
        return given;
    }

    /** The status, or null if the operation has not completed. */
    public @Nullable Status itest() {
        return LayeredComm.get(() -> request.Test() != null) ? iwait() : null;
    }

    /** Whether a wait or test has completed it. */
    public boolean isnull() {
        return request.Is_null();
    }
}
