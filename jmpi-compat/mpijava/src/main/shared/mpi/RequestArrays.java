package mpi;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import org.jspecify.annotations.Nullable;

/** Completes requests out of an array. */
final class RequestArrays {
    private RequestArrays() {}

    static Status[] all(Request[] requests) {
        int[] indices = new int[requests.length];
        for (int i = 0; i < indices.length; i++) {
            indices[i] = i;
        }
        return finish(requests, indices, indices.length);
    }

    static @Nullable Status any(Request[] requests, boolean wait) {
        Status[] statuses = some(requests, wait, 1);
        return statuses == null ? new Status() : statuses.length == 0 ? null : statuses[0];
    }

    static Status @Nullable [] some(Request[] requests, boolean wait) {
        return some(requests, wait, requests.length);
    }

    private static Status @Nullable [] some(Request[] requests, boolean wait, int most) {
        int[] over = new int[most];
        io.jmpi.Request[] pending = new io.jmpi.Request[requests.length];
        while (true) {
            int count = 0;
            boolean active = false;
            for (int i = 0; i < requests.length && count < most; i++) {
                Transfer transfer = requests[i] == null ? null : requests[i].transfer;
                if (transfer != null) {
                    active = true;
                    pending[i] = transfer.request;
                    if (transfer.isOver()) {
                        over[count++] = i;
                    }
                }
            }
            if (!active) {
                return null;
            }
            if (count > 0 || !wait) {
                return finish(requests, over, count);
            }
            try {
                io.jmpi.Request.awaitAny(pending);
            } catch (MpiException e) {
                // The next round finds a failed request, which then reports its own failure.
                if (e.errorClass() == ErrorClass.INTERRUPTED) {
                    throw Errors.of(e);
                }
            }
        }
    }

    /** Completes all of them, even if one fails. */
    private static Status[] finish(Request[] requests, int[] indices, int count) {
        Status[] statuses = new Status[count];
        MPIException failure = null;
        for (int i = 0; i < count; i++) {
            Request request = requests[indices[i]];
            try {
                statuses[i] = request == null ? new Status() : request.Wait();
                statuses[i].index = indices[i];
            } catch (MPIException e) {
                if (failure == null) {
                    failure = e;
                } else {
                    failure.addSuppressed(e);
                }
            }
        }
        if (failure != null) {
            throw failure;
        }
        return statuses;
    }
}
