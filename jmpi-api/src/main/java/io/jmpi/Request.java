package io.jmpi;

import io.jmpi.spi.RequestSets;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * An operation in flight. It is <em>active</em> until a wait or test has reported its completion or thrown its
 * failure. The static methods skip null entries, and those for "any" and "some" also skip inactive ones, so a loop over
 * one array sees each request once.
 *
 * <p>An interrupt ends a wait with {@link ErrorClass#INTERRUPTED}. The thread stays interrupted and the request valid.
 */
public interface Request {
    /** Waits for completion. It may be asked again, and gives the same status or failure. */
    Status await();

    /** Waits at most this long, and tells whether the operation completed. If not, the request stays valid. */
    boolean await(Duration timeout);

    /** Tells without waiting whether the operation has completed; {@link #await()} then gives the status. */
    boolean test();

    /**
     * Asks to withdraw a send or receive. Wait for it as usual: {@link Status#cancelled()} tells whether it was
     * withdrawn, or had been matched or delivered and so completed. Collectives cannot be cancelled.
     */
    void cancel();

    /**
     * A future that completes, with no further call from the program, as {@link #await()} would return or throw. It
     * counts as a wait, and so ends the request's being active. Its dependent actions never run inside the runtime, and
     * may call jmpi. Cancelling the future does not cancel the operation.
     */
    CompletableFuture<Status> toFuture();

    /** Waits for all. If some fail, the first failure is thrown once all are over, with the others suppressed. */
    static void awaitAll(@Nullable Request... requests) {
        RequestSets.awaitAll(requests);
    }

    /** Tells whether all have completed. If not, all stay active. */
    static boolean testAll(@Nullable Request... requests) {
        return RequestSets.testAll(requests);
    }

    /** Waits for one active request and returns its index, or -1 if none is active. */
    static int awaitAny(@Nullable Request... requests) {
        return RequestSets.any(requests, true);
    }

    /** The index of an active request that has completed, or -1. */
    static int testAny(@Nullable Request... requests) {
        return RequestSets.any(requests, false);
    }

    /** Waits for at least one active request, and returns the indices of all completed ones: none if none is active. */
    static int[] awaitSome(@Nullable Request... requests) {
        return RequestSets.some(requests, true);
    }

    /** The indices of the active requests that have completed. */
    static int[] testSome(@Nullable Request... requests) {
        return RequestSets.some(requests, false);
    }
}
