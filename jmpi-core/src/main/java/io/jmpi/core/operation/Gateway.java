package io.jmpi.core.operation;

import io.jmpi.Phase;
import io.jmpi.Status;
import io.jmpi.core.protocol.Operation;
import io.jmpi.datatype.ElementType;
import io.jmpi.spi.BufView;
import org.jspecify.annotations.Nullable;

/**
 * The few calls to which all of the API comes down, once its arguments are checked. {@link DirectGateway} carries them out.
 * A traced or checked rank has an interceptor around that, so nothing else need know whether it is observed. Without the
 * engine's lock. A call that learns of an operation's failure throws it.
 */
public interface Gateway {
    /** The buffer comes as its parts, so that the caller's view of it does not escape. */
    void send(Context context, Object base, long offset, long bytes, ElementType<?> type, int dest, int tag);

    OperationRequest isend(
            Context context, Object base, long offset, long bytes, ElementType<?> type, int dest, int tag);

    Status receive(Context context, Object base, long offset, long bytes, ElementType<?> type, int source, int tag);

    /** Starts the operation and waits for it, deferring interrupts. */
    void run(Operation operation);

    /** The same for a schedule, all of whose steps then run on this thread. */
    void drive(Execution execution);

    /** The same for a collective that needs no schedule. */
    void meet(DirectCollective collective, BufView<?> in, BufView<?> out);

    /** Comes before each collective call of the program's. */
    void agree(Context context, CollectiveTerms terms);

    /** As {@link io.jmpi.spi.RuntimeComm#asOneCall(String)}. */
    @Nullable
    Phase asOneCall(String name);

    /** Null if the job is not traced. */
    @Nullable
    Phase phase(String name);

    void start(OperationRequest request);

    /** Returns whether the request is over, which makes it inactive. */
    boolean await(OperationRequest request, boolean interruptible, long timeoutNanos);

    /** The same after a little progress. */
    boolean test(OperationRequest request);

    /** Leaves all the requests active. */
    void awaitAny(AnyOf requests);
}
