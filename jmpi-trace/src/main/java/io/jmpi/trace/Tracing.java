package io.jmpi.trace;

import static io.jmpi.trace.TraceFormat.BLOCKING;

import io.jmpi.Comm;
import io.jmpi.Phase;
import io.jmpi.Status;
import io.jmpi.core.observe.Tracer;
import io.jmpi.core.operation.AnyOf;
import io.jmpi.core.operation.CollectiveTerms;
import io.jmpi.core.operation.Context;
import io.jmpi.core.operation.DirectCollective;
import io.jmpi.core.operation.Execution;
import io.jmpi.core.operation.Gateway;
import io.jmpi.core.operation.OperationRequest;
import io.jmpi.core.operation.Sequence;
import io.jmpi.core.protocol.Operation;
import io.jmpi.core.schedule.Hosts;
import io.jmpi.datatype.ElementType;
import io.jmpi.spi.BufView;
import org.jspecify.annotations.Nullable;

/** The interceptor that records a rank's calls, if jmpi.trace is set. There are no lambdas here, as they slow the start. */
final class Tracing implements Tracer {
    private final Gateway next;
    private final String folder;
    private volatile @Nullable TraceNotes notes;

    Tracing(Gateway next, String folder) {
        this.next = next;
        this.folder = folder;
    }

    @Override
    public void open(Comm world, Context context, Hosts hosts) {
        notes = new TraceNotes(Recorder.open(folder, world, hosts), context);
    }

    @Override
    public void close(boolean orderly) {
        TraceNotes open = notes;
        if (open != null && orderly) {
            open.recorder.log.finish();
        } else if (open != null) {
            open.recorder.log.abandon();
        }
    }

    /** Null if this call is not recorded. What a thread calls from inside a call, as an operator may, is a part of that. */
    private @Nullable TraceNotes recording() {
        TraceNotes open = notes;
        return open != null
                        && open.recorder.log.isOpen()
                        && !open.recorder.caller().isInside()
                ? open
                : null;
    }

    @Override
    public void send(Context context, Object base, long offset, long bytes, ElementType<?> type, int dest, int tag) {
        TraceNotes trace = recording();
        Caller caller = trace == null ? null : trace.begin(context, "send", 0, dest, Comm.PROC_NULL, tag, bytes);
        boolean returned = false;
        try {
            next.send(context, base, offset, bytes, type, dest, tag);
            returned = true;
        } finally {
            end(caller, returned);
        }
    }

    @Override
    public OperationRequest isend(
            Context context, Object base, long offset, long bytes, ElementType<?> type, int dest, int tag) {
        TraceNotes trace = recording();
        if (trace == null) {
            return next.isend(context, base, offset, bytes, type, dest, tag);
        }
        long number = trace.recorder.newRequest();
        Caller caller = trace.begin(context, "send", number, dest, Comm.PROC_NULL, tag, bytes);
        OperationRequest request = null;
        try {
            request = next.isend(context, base, offset, bytes, type, dest, tag);
            request.traceAs(number);
            return request;
        } finally {
            end(caller, request != null);
        }
    }

    @Override
    public Status receive(
            Context context, Object base, long offset, long bytes, ElementType<?> type, int source, int tag) {
        TraceNotes trace = recording();
        Caller caller = trace == null ? null : trace.begin(context, "recv", 0, Comm.PROC_NULL, source, tag, bytes);
        Status status = null;
        try {
            status = next.receive(context, base, offset, bytes, type, source, tag);
            return status;
        } finally {
            if (caller != null && status != null) {
                TraceNotes.end(caller, context, status);
            } else {
                end(caller, false);
            }
        }
    }

    @Override
    public void run(Operation operation) {
        TraceNotes trace = recording();
        if (trace == null) {
            next.run(operation);
            return;
        }
        long start = System.nanoTime();
        Caller caller = trace.begin(operation, BLOCKING, 0, start);
        try {
            next.run(operation);
        } catch (RuntimeException | Error e) {
            end(caller, false);
            throw e;
        }
        long end = System.nanoTime();
        if (operation instanceof Sequence) {
            // Its second collective is known only now. That one moves the data, so it gets the time.
            TraceNotes.end(caller, start, true, 0, operation);
            trace.begin(operation, BLOCKING, 0, start);
        }
        TraceNotes.end(caller, end, true, 0, operation);
    }

    @Override
    public void drive(Execution execution) {
        TraceNotes trace = recording();
        Caller caller = trace == null ? null : trace.begin(execution, BLOCKING, 0, System.nanoTime());
        boolean returned = false;
        try {
            next.drive(execution);
            returned = true;
        } finally {
            end(caller, returned);
        }
    }

    @Override
    public void meet(DirectCollective collective, BufView<?> in, BufView<?> out) {
        TraceNotes trace = recording();
        Caller caller = trace == null ? null : trace.begin(collective);
        boolean returned = false;
        try {
            next.meet(collective, in, out);
            returned = true;
        } finally {
            end(caller, returned);
        }
    }

    @Override
    public void agree(Context context, CollectiveTerms terms) {
        next.agree(context, terms);
    }

    @Override
    public @Nullable Phase asOneCall(String name) {
        TraceNotes trace = recording();
        return trace == null ? null : trace.recorder.caller().asOneCall(name);
    }

    @Override
    public @Nullable Phase phase(String name) {
        TraceNotes trace = recording();
        return trace == null ? null : trace.recorder.caller().phase(name);
    }

    @Override
    public void start(OperationRequest request) {
        TraceNotes trace = recording();
        Caller caller = null;
        if (trace != null) {
            long number = trace.recorder.newRequest();
            request.traceAs(number);
            int mode = request.isPersistent() ? TraceFormat.PERSISTENT : TraceFormat.NONBLOCKING;
            caller = trace.begin(request.operation(), mode, number, System.nanoTime());
        }
        boolean returned = false;
        try {
            next.start(request);
            returned = true;
        } finally {
            end(caller, returned);
        }
    }

    @Override
    public boolean await(OperationRequest request, boolean interruptible, long timeoutNanos) {
        TraceNotes trace = recordingEndOf(request);
        if (trace == null) {
            return next.await(request, interruptible, timeoutNanos);
        }
        Caller caller = beginWait(trace, "wait", request, System.nanoTime());
        boolean returned = false;
        try {
            boolean over = next.await(request, interruptible, timeoutNanos);
            returned = true;
            return over;
        } finally {
            endWait(caller, returned, request);
        }
    }

    /** Tests that fail leave no record, since a loop of them would fill the file. */
    @Override
    public boolean test(OperationRequest request) {
        TraceNotes trace = recordingEndOf(request);
        if (trace == null) {
            return next.test(request);
        }
        Caller caller = trace.recorder.caller();
        long start = System.nanoTime();
        boolean returned = false;
        boolean over = true;
        caller.setInside(true);
        try {
            over = next.test(request);
            returned = true;
            return over;
        } finally {
            caller.setInside(false);
            if (over) {
                endWait(beginWait(trace, "test", request, start), returned, request);
            }
        }
    }

    /** The time goes to the first request that is over, which is the one that the program gets. */
    @Override
    public void awaitAny(AnyOf requests) {
        TraceNotes trace = recording();
        if (trace == null) {
            next.awaitAny(requests);
            return;
        }
        Caller caller = trace.begin(TraceFormat.WAIT, "wait-any", BLOCKING, 0, System.nanoTime());
        try {
            next.awaitAny(requests);
        } catch (RuntimeException | Error e) {
            end(caller, false);
            throw e;
        }
        for (OperationRequest each : requests.candidates) {
            if (each.isOver()) {
                endRequest(caller, true, each);
                return;
            }
        }
        end(caller, true);
    }

    /** As {@link #recording}, but a request whose end is on record is not recorded again. */
    private @Nullable TraceNotes recordingEndOf(OperationRequest request) {
        TraceNotes trace = recording();
        return trace != null && (!request.isOver() || request.tracedAs() != 0) ? trace : null;
    }

    private static Caller beginWait(TraceNotes trace, String name, OperationRequest request, long nanos) {
        return trace.begin(TraceFormat.WAIT, name, BLOCKING, request.tracedAs(), nanos);
    }

    /** A wait that timed out or was interrupted leaves its request active. */
    private static void endWait(Caller caller, boolean returned, OperationRequest request) {
        if (request.isOver() && !request.isActive()) {
            endRequest(caller, returned, request);
        } else {
            end(caller, returned);
        }
    }

    private static void endRequest(Caller caller, boolean returned, OperationRequest request) {
        // Before the number is taken. From then on another waiter may retire the receive, and leave only a stand-in.
        Operation operation = request.operation();
        TraceNotes.end(caller, System.nanoTime(), returned, request.endTrace(), operation);
    }

    private static void end(@Nullable Caller caller, boolean returned) {
        if (caller != null) {
            TraceNotes.end(caller, returned);
        }
    }
}
