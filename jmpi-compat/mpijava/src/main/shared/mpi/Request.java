package mpi;

import org.jspecify.annotations.Nullable;

/** A non-blocking operation. The calls that take an array skip null entries and requests that are no longer active. */
public class Request {
    /** Null while the request is not active. */
    volatile @Nullable Transfer transfer;

    private @Nullable Status last;

    Request(@Nullable Transfer transfer) {
        this.transfer = transfer;
    }

    /** Waits for completion. Asked again, it gives the same status. */
    public Status Wait() throws MPIException {
        Transfer active = transfer;
        if (active == null) {
            return last == null ? new Status() : last;
        }
        try {
            last = null;
            Status status = active.finish();
            last = status;
            return status;
        } finally {
            transfer = null;
        }
    }

    /** The status, or null if the operation has not completed. */
    public @Nullable Status Test() throws MPIException {
        return isOver() ? Wait() : null;
    }

    /** Whether the request has been completed or freed. */
    public boolean Is_null() throws MPIException {
        return transfer == null;
    }

    /** Asks to withdraw the operation. It must still be waited for: see {@link Status#Test_cancelled()}. */
    public void Cancel() throws MPIException {
        Transfer active = transfer;
        if (active != null) {
            Errors.run(active.request::cancel);
        }
    }

    /** Lets the operation go on unwatched. Objects are stored only by a wait or test, so never free their receive. */
    public void Free() throws MPIException {
        transfer = null;
    }

    /** There is nothing to release. */
    @Override
    @SuppressWarnings({"removal", "Finalize"}) // programs call it; the JVM ignores an empty one
    public void finalize() throws MPIException {}

    /** Waits for one request. The status's index names it, or is {@link MPI#UNDEFINED} if none is active. */
    public static Status Waitany(Request[] requests) throws MPIException {
        return Errors.required(RequestArrays.any(requests, true), "status");
    }

    /** As {@link #Waitany}, but returns null instead of waiting. */
    public static @Nullable Status Testany(Request[] requests) throws MPIException {
        return RequestArrays.any(requests, false);
    }

    /** Waits for all requests. */
    public static Status[] Waitall(Request[] requests) throws MPIException {
        return RequestArrays.all(requests);
    }

    /** As {@link #Waitall}, but returns null instead of waiting, and then completes none. */
    public static Status @Nullable [] Testall(Request[] requests) throws MPIException {
        for (Request request : requests) {
            if (request != null && !request.isOver()) {
                return null;
            }
        }
        return RequestArrays.all(requests);
    }

    /** Waits for one request or more, and returns a status for each. Null if none is active. */
    public static Status @Nullable [] Waitsome(Request[] requests) throws MPIException {
        return RequestArrays.some(requests, true);
    }

    /** As {@link #Waitsome}, but returns an empty array instead of waiting. MPJ Express's is never null. */
    public static Status @Nullable [] Testsome(Request[] requests) throws MPIException {
        Status[] statuses = RequestArrays.some(requests, false);
        return statuses == null ? Dialect.noneActive() : statuses;
    }

    private boolean isOver() {
        Transfer active = transfer;
        return active == null || active.isOver();
    }
}
