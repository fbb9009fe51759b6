package mpi;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import org.jspecify.annotations.Nullable;

/**
 * An operation in flight. A wait or test that reports its completion or failure makes it null, or inactive if it is a
 * {@link Prequest}. The static methods skip null and inactive entries.
 */
public class Request implements Freeable {
    /** The operation that has not been reported to the program yet. */
    io.jmpi.@Nullable Request active;

    /** Whether the runtime has reported the operation already, so that its waits for "any" and "some" would skip it. */
    boolean seenOver;

    /** Whether the operation is a send, which {@link MPI#Finalize} may have to wait for. */
    boolean sends;

    final Errhandler handler;

    Request(io.jmpi.@Nullable Request active, Errhandler handler) {
        this.active = active;
        this.handler = handler;
    }

    /** Makes this a null request. An operation in flight goes on. */
    @Override
    public void free() throws MPIException {
        if (sends && active != null) {
            FreedSends.keep(active);
        }
        active = null;
    }

    /** Asks to withdraw a send or receive, which must still be waited for. */
    public final void cancel() throws MPIException {
        try {
            if (active != null) {
                active.cancel();
            } else if (isNull()) {
                throw new MpiException(ErrorClass.REQUEST, "a null request cannot be cancelled");
            }
        } catch (RuntimeException e) {
            throw Errors.fail(handler, e);
        }
    }

    /** Whether this stands for no operation. */
    public final boolean isNull() {
        return this instanceof Prequest persistent ? persistent.isFreed() : active == null;
    }

    /** Waits for completion. */
    public final void waitFor() throws MPIException {
        complete();
    }

    /** Waits for completion, and describes the message. */
    public final Status waitStatus() throws MPIException {
        io.jmpi.Status status = complete();
        return status == null ? Status.ofBytes(0) : new Status(status);
    }

    /** Tells without waiting whether the operation has completed. */
    public final boolean test() throws MPIException {
        if (!isOver()) {
            return false;
        }
        complete();
        return true;
    }

    /** The status if the operation has completed, or null. */
    public final @Nullable Status testStatus() throws MPIException {
        return isOver() ? waitStatus() : null;
    }

    /** As {@link #testStatus()}, but the request stays active. */
    public final @Nullable Status getStatus() throws MPIException {
        if (!isOver()) {
            return null;
        }
        try {
            return active == null ? Status.ofBytes(0) : new Status(active.await());
        } catch (RuntimeException e) {
            throw Errors.fail(handler, e);
        }
    }

    /** Waits for one request and returns its index, or {@link MPI#UNDEFINED} if none is active. */
    public static int waitAny(@Nullable Request[] requests) throws MPIException {
        return waitAnyStatus(requests).getIndex();
    }

    /** As {@link #waitAny}, with the index in the status. */
    public static Status waitAnyStatus(@Nullable Request[] requests) throws MPIException {
        return RequestArrays.report(requests, RequestArrays.oneOver(requests, true));
    }

    /** The index of a request that has completed, or {@link MPI#UNDEFINED}. */
    public static int testAny(@Nullable Request[] requests) throws MPIException {
        Status status = testAnyStatus(requests);
        return status == null ? MPI.UNDEFINED : status.getIndex();
    }

    /** As {@link #waitAnyStatus}, but returns null where that would wait. */
    public static @Nullable Status testAnyStatus(@Nullable Request[] requests) throws MPIException {
        int index = RequestArrays.oneOver(requests, false);
        return index < 0 && RequestArrays.anyActive(requests) ? null : RequestArrays.report(requests, index);
    }

    /** Waits for all. If some fail, the first failure is thrown once all are over. */
    public static void waitAll(@Nullable Request[] requests) throws MPIException {
        RequestArrays.completeAll(requests, null);
    }

    /** As {@link #waitAll}, with a status for each entry. */
    public static Status[] waitAllStatus(@Nullable Request[] requests) throws MPIException {
        Status[] statuses = new Status[requests.length];
        RequestArrays.completeAll(requests, statuses);
        return statuses;
    }

    /** Tells whether all have completed. If not, all stay active. */
    public static boolean testAll(@Nullable Request[] requests) throws MPIException {
        if (!RequestArrays.allOver(requests)) {
            return false;
        }
        waitAll(requests);
        return true;
    }

    /** As {@link #waitAllStatus}, but returns null where that would wait. */
    public static Status @Nullable [] testAllStatus(@Nullable Request[] requests) throws MPIException {
        return RequestArrays.allOver(requests) ? waitAllStatus(requests) : null;
    }

    /** Waits for at least one request, and returns the indices of all completed ones, or null if none is active. */
    public static int @Nullable [] waitSome(@Nullable Request[] requests) throws MPIException {
        return RequestArrays.indices(waitSomeStatus(requests));
    }

    /** As {@link #waitSome}, with the indices in the statuses. */
    public static Status @Nullable [] waitSomeStatus(@Nullable Request[] requests) throws MPIException {
        return RequestArrays.some(requests, true);
    }

    /** The indices of the requests that have completed, or null if none is active. */
    public static int @Nullable [] testSome(@Nullable Request[] requests) throws MPIException {
        return RequestArrays.indices(testSomeStatus(requests));
    }

    /** As {@link #testSome}, with the indices in the statuses. */
    public static Status @Nullable [] testSomeStatus(@Nullable Request[] requests) throws MPIException {
        return RequestArrays.some(requests, false);
    }

    /** Whether a wait would return or throw at once. A failure is left for that wait, which meets it again. */
    final boolean isOver() {
        if (active == null || seenOver) {
            return true;
        }
        try {
            seenOver = active.test();
        } catch (MpiException _) {
            seenOver = true;
        }
        return seenOver;
    }

    /** Waits and ends the request's being active. Returns null if it was not. */
    final io.jmpi.@Nullable Status complete() throws MPIException {
        io.jmpi.Request operation = active;
        if (operation == null) {
            return null;
        }
        active = null;
        try {
            return operation.await();
        } catch (MpiException e) {
            if (e.errorClass() != ErrorClass.INTERRUPTED) {
                throw Errors.fail(handler, e);
            }
            return completeDespiteInterrupt(operation);
        }
    }

    /** No call of this API can be interrupted, so the interrupt is kept for later. */
    private io.jmpi.Status completeDespiteInterrupt(io.jmpi.Request operation) throws MPIException {
        try {
            while (Thread.interrupted()) {
                try {
                    return operation.await();
                } catch (MpiException e) {
                    if (e.errorClass() != ErrorClass.INTERRUPTED) {
                        throw e;
                    }
                }
            }
            return operation.await();
        } catch (MpiException e) {
            throw Errors.fail(handler, e);
        } finally {
            Thread.currentThread().interrupt();
        }
    }
}
