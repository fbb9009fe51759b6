package mpi;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Waits and tests on arrays of requests. {@link Request} documents them. */
final class RequestArrays {
    private RequestArrays() {}

    static void completeAll(@Nullable Request[] requests, Status @Nullable [] statuses) throws MPIException {
        MPIException first = null;
        for (int i = 0; i < requests.length; i++) {
            try {
                Request request = requests[i];
                if (statuses != null) {
                    statuses[i] = report(requests, i);
                } else if (request != null) {
                    request.complete();
                }
            } catch (MPIException e) {
                if (first == null) {
                    first = e;
                } else {
                    first.addSuppressed(e);
                }
            }
        }
        if (first != null) {
            throw first;
        }
    }

    static boolean allOver(@Nullable Request[] requests) {
        for (Request request : requests) {
            if (request != null && !request.isOver()) {
                return false;
            }
        }
        return true;
    }

    static boolean anyActive(@Nullable Request[] requests) {
        for (Request request : requests) {
            if (request != null && request.active != null) {
                return true;
            }
        }
        return false;
    }

    /** The index of an active request that is over, well or badly, or -1. The request stays active. */
    static int oneOver(@Nullable Request[] requests, boolean wait) throws MPIException {
        io.jmpi.@Nullable Request[] operations = new io.jmpi.Request[requests.length];
        for (int i = 0; i < requests.length; i++) {
            Request request = requests[i];
            if (request != null && request.active != null) {
                if (request.seenOver) {
                    return i;
                }
                operations[i] = request.active;
            }
        }
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    return wait ? io.jmpi.Request.awaitAny(operations) : io.jmpi.Request.testAny(operations);
                } catch (MpiException e) {
                    if (e.errorClass() != ErrorClass.INTERRUPTED || !Thread.interrupted()) {
                        return firstOver(requests, e);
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

    /** The runtime does not tell which request failed, so all are tested, which also marks the failed one. */
    private static int firstOver(@Nullable Request[] requests, MpiException failure) throws MPIException {
        int first = -1;
        for (int i = requests.length - 1; i >= 0; i--) {
            Request request = requests[i];
            if (request != null && request.active != null && request.isOver()) {
                first = i;
            }
        }
        if (first < 0) {
            throw Errors.fail(failure);
        }
        return first;
    }

    /** Completes the request at the index, which is negative for none. */
    static Status report(@Nullable Request[] requests, int index) throws MPIException {
        Request request = index < 0 ? null : requests[index];
        return (request == null ? Status.ofBytes(0) : request.waitStatus()).at(index < 0 ? MPI.UNDEFINED : index);
    }

    /** A failure is thrown only by a call that has no success to report, so that no completion is lost. */
    static Status @Nullable [] some(@Nullable Request[] requests, boolean wait) throws MPIException {
        if (!anyActive(requests)) {
            return null;
        }
        int first = oneOver(requests, wait);
        if (first < 0) {
            return new Status[0];
        }
        List<Status> statuses = new ArrayList<>();
        statuses.add(report(requests, first));
        for (int i = 0; i < requests.length; i++) {
            Request request = requests[i];
            if (request != null && request.active != null && request.isOver() && succeeded(request.active)) {
                statuses.add(report(requests, i));
            }
        }
        return statuses.toArray(new Status[0]);
    }

    private static boolean succeeded(io.jmpi.Request over) {
        try {
            return over.test();
        } catch (MpiException _) {
            return false;
        }
    }

    static int @Nullable [] indices(Status @Nullable [] statuses) {
        if (statuses == null) {
            return null;
        }
        int[] indices = new int[statuses.length];
        for (int i = 0; i < indices.length; i++) {
            indices[i] = statuses[i].getIndex();
        }
        return indices;
    }
}
