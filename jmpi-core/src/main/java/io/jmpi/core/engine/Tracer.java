package io.jmpi.core.engine;

import static io.jmpi.core.trace.TraceFormat.BLOCKING;

import io.jmpi.Comm;
import io.jmpi.Request;
import io.jmpi.Status;
import io.jmpi.core.schedule.Hosts;
import io.jmpi.core.trace.Caller;
import io.jmpi.core.trace.Recorder;
import io.jmpi.core.trace.TraceFormat;
import io.jmpi.datatype.ElementType;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Records a rank's calls; an engine has one only if jmpi.trace is set. A traced method begins by asking {@link #wants},
 * and if so hands itself over to its twin here, which calls it again between two records. The thread is then inside a
 * call, so neither that method nor any that it uses is wanted. There are no lambdas here, as they slow the start.
 */
public final class Tracer {
    private volatile @Nullable TraceNotes notes;

    Tracer() {}

    /** A collective call, before which nothing is recorded. */
    public void open(String folder, Comm world, Context context, Hosts hosts) {
        notes = new TraceNotes(Recorder.open(folder, world, hosts), context);
    }

    /** {@code orderly} marks the trace as complete. */
    public void close(boolean orderly) {
        TraceNotes open = notes;
        if (open != null && orderly) {
            open.recorder.log.finish();
        } else if (open != null) {
            open.recorder.log.abandon();
        }
    }

    public boolean wants() {
        TraceNotes open = notes;
        return open != null
                && open.recorder.log.isOpen()
                && !open.recorder.caller().isInside();
    }

    private TraceNotes notes() {
        return Objects.requireNonNull(notes);
    }

    public void send(Context context, Object base, long offset, long bytes, ElementType<?> type, int dest, int tag) {
        Caller caller = notes().begin(context, "send", 0, dest, Comm.PROC_NULL, tag, bytes);
        boolean returned = false;
        try {
            Messaging.send(context, base, offset, bytes, type, dest, tag);
            returned = true;
        } finally {
            TraceNotes.end(caller, returned);
        }
    }

    public Operation isend(
            Context context, Object base, long offset, long bytes, ElementType<?> type, int dest, int tag) {
        Recorder recorder = notes().recorder;
        long request = recorder.newRequest();
        Caller caller = notes().begin(context, "send", request, dest, Comm.PROC_NULL, tag, bytes);
        boolean returned = false;
        try {
            Operation send = Messaging.isend(context, base, offset, bytes, type, dest, tag);
            recorder.remember(send, request);
            returned = true;
            return send;
        } finally {
            TraceNotes.end(caller, returned);
        }
    }

    public Status receive(
            Context context, Object base, long offset, long bytes, ElementType<?> type, int source, int tag) {
        Caller caller = notes().begin(context, "recv", 0, Comm.PROC_NULL, source, tag, bytes);
        Status status = null;
        try {
            status = Messaging.receive(context, base, offset, bytes, type, source, tag);
            return status;
        } finally {
            if (status == null) {
                TraceNotes.end(caller, false);
            } else {
                TraceNotes.end(caller, context, status);
            }
        }
    }

    /** Begins a blocking call that the caller runs itself, and then passes to {@link #end}. */
    public Caller begin(Operation operation) {
        return notes().begin(operation, BLOCKING, 0, System.nanoTime());
    }

    public void end(Caller caller, boolean returned) {
        TraceNotes.end(caller, returned);
    }

    void runBlocking(Execution execution) {
        Caller caller = begin(execution);
        boolean returned = false;
        try {
            execution.runBlocking();
            returned = true;
        } finally {
            end(caller, returned);
        }
    }

    void join(ServiceCall call) {
        Caller caller = begin(call);
        boolean returned = false;
        try {
            call.join();
            returned = true;
        } finally {
            end(caller, returned);
        }
    }

    Status run(Operation operation) {
        long start = System.nanoTime();
        Caller caller = notes().begin(operation, BLOCKING, 0, start);
        Status status;
        try {
            status = operation.context.engine.run(operation);
        } catch (RuntimeException | Error e) {
            end(caller, false);
            throw e;
        }
        if (operation instanceof Sequence) {
            // Its second collective is known only now. That one moves the data, so it gets the time.
            TraceNotes.end(caller, start, true, 0, operation);
            notes().begin(operation, BLOCKING, 0, start);
        }
        TraceNotes.end(caller, System.nanoTime(), true, 0, operation);
        return status;
    }

    <T extends Operation> T start(T operation) {
        Recorder recorder = notes().recorder;
        long request = recorder.newRequest();
        // Only a persistent operation is over before it starts.
        int mode = operation.isOver() ? TraceFormat.PERSISTENT : TraceFormat.NONBLOCKING;
        Caller caller = notes().begin(operation, mode, request, System.nanoTime());
        boolean returned = false;
        try {
            recorder.remember(operation, request);
            operation.context.engine.start(operation);
            returned = true;
            return operation;
        } finally {
            end(caller, returned);
        }
    }

    /** As {@link #wants}, but a request whose end is on record is not recorded again. */
    boolean wantsEndOf(Operation operation) {
        return wants() && (!operation.isOver() || notes().recorder.requestOf(operation) != 0);
    }

    Status await(Operation operation) {
        Caller caller = beginWait("wait", operation, System.nanoTime());
        Status status = null;
        try {
            status = operation.await();
            return status;
        } finally {
            endWait(caller, status != null, operation);
        }
    }

    boolean await(Operation operation, Duration timeout) {
        Caller caller = beginWait("wait", operation, System.nanoTime());
        boolean returned = false;
        try {
            boolean over = operation.await(timeout);
            returned = true;
            return over;
        } finally {
            endWait(caller, returned, operation);
        }
    }

    void finish(Operation operation) {
        Caller caller = beginWait("wait", operation, System.nanoTime());
        boolean returned = false;
        try {
            ObjectMessages.finish(operation);
            returned = true;
        } finally {
            endWait(caller, returned, operation);
        }
    }

    /** Tests that fail leave no record, since a loop of them would fill the file. */
    boolean test(Operation operation) {
        Caller caller = notes().recorder.caller();
        long start = System.nanoTime();
        boolean returned = false;
        boolean over = true;
        caller.setInside(true);
        try {
            over = operation.test();
            returned = true;
            return over;
        } finally {
            caller.setInside(false);
            if (over) {
                endWait(beginWait("test", operation, start), returned, operation);
            }
        }
    }

    /** The time goes to the first request that is over, which is the one that the program gets. */
    void awaitOneOf(Operation asked, @Nullable Request[] requests) {
        AnyOf any = new AnyOf(asked.context, requests);
        Caller caller = notes().begin(TraceFormat.WAIT, "wait-any", BLOCKING, 0, System.nanoTime());
        try {
            asked.awaitOneOf(requests);
        } catch (RuntimeException | Error e) {
            end(caller, false);
            throw e;
        }
        for (Operation each : any.candidates) {
            if (each.isOver()) {
                TraceNotes.end(caller, System.nanoTime(), true, notes().recorder.forget(each), each);
                return;
            }
        }
        end(caller, true);
    }

    private Caller beginWait(String name, Operation operation, long nanos) {
        return notes().begin(TraceFormat.WAIT, name, BLOCKING, notes().recorder.requestOf(operation), nanos);
    }

    /** A wait that timed out or was interrupted leaves its request active. */
    private void endWait(Caller caller, boolean returned, Operation operation) {
        if (operation.isOver() && !operation.isActive()) {
            TraceNotes.end(caller, System.nanoTime(), returned, notes().recorder.forget(operation), operation);
        } else {
            end(caller, returned);
        }
    }
}
