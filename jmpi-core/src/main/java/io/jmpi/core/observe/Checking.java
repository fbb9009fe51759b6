package io.jmpi.core.observe;

import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.Phase;
import io.jmpi.Status;
import io.jmpi.core.memory.Memory;
import io.jmpi.core.operation.AnyOf;
import io.jmpi.core.operation.CollectiveTerms;
import io.jmpi.core.operation.Context;
import io.jmpi.core.operation.DirectCollective;
import io.jmpi.core.operation.Execution;
import io.jmpi.core.operation.Gateway;
import io.jmpi.core.operation.Messaging;
import io.jmpi.core.operation.OperationRequest;
import io.jmpi.core.operation.SendBuffer;
import io.jmpi.core.progress.Engine;
import io.jmpi.core.protocol.Envelopes;
import io.jmpi.core.protocol.Operation;
import io.jmpi.core.protocol.Receive;
import io.jmpi.core.protocol.Send;
import io.jmpi.core.protocol.Transfer;
import io.jmpi.datatype.ElementType;
import io.jmpi.spi.BufView;
import io.jmpi.spi.Failure;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The interceptor of {@code jmpi.check=on}. It notes where each operation starts, buffers no standard send, compares every
 * collective call with the other ranks', and keeps track of the program's requests. Its state is under the engine's lock.
 */
public final class Checking implements Gateway {
    private static final int MOST_LISTED = 10;
    private static final long NO_CHECKSUM = -1;

    private final Gateway next;
    private final Engine engine;
    private final Leftovers leftovers;

    /** The program's requests that it has not yet been told are complete. */
    private final Map<OperationRequest, Watched> open = new LinkedHashMap<>();

    private final byte[] piece = new byte[8192];

    /** {@code mayBeFreed}: the mpi.* layers let a program give up a request, and do not say so. */
    private record Watched(long checksum, boolean mayBeFreed) {}

    public Checking(Gateway next, Engine engine) {
        this.next = next;
        this.engine = engine;
        leftovers = new Leftovers(engine);
    }

    @Override
    public void send(Context context, Object base, long offset, long bytes, ElementType<?> type, int dest, int tag) {
        run(Messaging.aim(new Send(context, "send"), base, offset, bytes, type, dest, tag));
    }

    @Override
    public OperationRequest isend(
            Context context, Object base, long offset, long bytes, ElementType<?> type, int dest, int tag) {
        return context.handOut(Messaging.aim(new Send(context, "isend"), base, offset, bytes, type, dest, tag));
    }

    @Override
    public Status receive(
            Context context, Object base, long offset, long bytes, ElementType<?> type, int source, int tag) {
        Receive receive = new Receive(context, "recv").aim(base, offset, bytes, type, source, tag);
        run(receive);
        return receive;
    }

    @Override
    public void run(Operation operation) {
        onStart(operation, null);
        next.run(operation);
    }

    @Override
    public void drive(Execution execution) {
        onStart(execution, null);
        next.drive(execution);
    }

    @Override
    public void meet(DirectCollective collective, BufView<?> in, BufView<?> out) {
        next.meet(collective, in, out);
    }

    /** Only a blocking call waits for the comparison. Messages that make a group have nothing to compare. */
    @Override
    public void agree(Context context, CollectiveTerms terms) {
        if (context.size() > 1 && context.id < Envelopes.ASIDE) {
            Agreement agreement = new Agreement(this, context, terms);
            if (terms.isBlocking()) {
                context.run(agreement);
            } else {
                var _ = context.start(agreement);
            }
        }
    }

    @Override
    public @Nullable Phase asOneCall(String name) {
        return next.asOneCall(name);
    }

    @Override
    public @Nullable Phase phase(String name) {
        return next.phase(name);
    }

    @Override
    public void start(OperationRequest request) {
        onStart(request.operation(), request.isHandedOut() ? request : null);
        try {
            next.start(request);
        } finally {
            if (!request.isActive()) {
                engine.runLocked(() -> open.remove(request));
            }
        }
    }

    @Override
    public boolean await(OperationRequest request, boolean interruptible, long timeoutNanos) {
        try {
            return next.await(request, interruptible, timeoutNanos);
        } finally {
            afterWait(request);
        }
    }

    @Override
    public boolean test(OperationRequest request) {
        try {
            return next.test(request);
        } finally {
            afterWait(request);
        }
    }

    @Override
    public void awaitAny(AnyOf requests) {
        next.awaitAny(requests);
    }

    private void onStart(Operation operation, @Nullable OperationRequest handedOut) {
        CallSite site = CallSite.here();
        String line = site.line();
        if (!site.internal() || operation.origin == null) {
            operation.origin = line;
        }
        if (site.internal() || line == null) {
            return;
        }
        engine.runLocked(() -> {
            Send send = operation.outgoing();
            boolean buffered = operation instanceof SendBuffer.Buffered;
            if (send != null && send.awaitedPeer() >= 0 && Envelopes.isPlain(send.envelope())) {
                send.origin = line;
                send.unbuffered = !send.synchronous && !buffered;
                leftovers.onSend(operation, send, line);
            }
            if (handedOut != null) {
                open.put(
                        handedOut,
                        new Watched(send == null || buffered ? NO_CHECKSUM : checksum(send), site.layered()));
            }
        });
    }

    /** If the program is being told that the request is complete, throws for a send buffer that has changed. */
    private void afterWait(OperationRequest request) {
        if (!request.isHandedOut() || request.isActive()) {
            return;
        }
        Operation operation = request.operation();
        Send send = operation.outgoing();
        Optional<Failure> changed = engine.locked(() -> {
            Watched watched = open.remove(request);
            if (watched == null || send == null || watched.checksum == NO_CHECKSUM || request.hasFailed()) {
                return Optional.empty();
            }
            long now = checksum(send);
            return now == NO_CHECKSUM || now == watched.checksum
                    ? Optional.empty()
                    : Optional.of(found(
                            ErrorClass.BUFFER,
                            "a send buffer changed while in flight: " + describe(operation) + ", and completed"
                                    + CallSite.at(CallSite.here().line())));
        });
        if (changed.isPresent()) {
            throw operation.exception(changed.get());
        }
    }

    /** Covers only the bytes that are sent, so the gaps of a derived type may change. */
    private long checksum(Send send) {
        if (send.awaitedPeer() < 0) {
            return NO_CHECKSUM;
        }
        CRC32C sum = new CRC32C();
        try {
            for (long done = 0; done < send.length(); done += piece.length) {
                int length = (int) Math.min(piece.length, send.length() - done);
                Memory.read(send.base(), send.offset() + done, MemorySegment.ofArray(piece), 0, length);
                sum.update(piece, 0, length);
            }
        } catch (IllegalStateException freedMemory) {
            return NO_CHECKSUM; // the send reports it, if it still needs the memory
        }
        return sum.getValue();
    }

    private static String describe(Operation operation) {
        Transfer transfer = operation instanceof Transfer own ? own : operation.outgoing();
        String address = "";
        if (transfer != null) {
            int tag = (int) transfer.envelope();
            String peer = transfer.awaitedMember() >= 0
                    ? "rank " + transfer.awaitedMember()
                    : transfer.awaitedMember() == Comm.PROC_NULL ? "PROC_NULL" : "any rank";
            address = (transfer instanceof Send ? " to " : " from ") + peer + " with "
                    + (tag < 0 ? "any tag" : "tag " + tag);
        }
        return "rank " + operation.space.rank() + "'s " + operation.name + address + ", started"
                + CallSite.at(operation.origin);
    }

    Failure found(ErrorClass errorClass, String what) {
        return engine.failForMistake(new Failure(errorClass, -1, "check failed: " + what));
    }

    /** Under the lock, for a send that no rank is left to receive. */
    public Failure neverReceived(Send send) {
        String text = Leftovers.describe(engine.protocol.rank, send.awaitedPeer(), send, send.origin);
        boolean own = send.awaitedPeer() == engine.protocol.rank && send.unbuffered;
        return found(
                ErrorClass.OTHER, own ? text + ". It was sent to the rank itself, and counts on being buffered" : text);
    }

    /** Under the lock, before the rank leaves. Fails the rank if anything is left over. */
    public void atClose(Context world) {
        List<String> left = new ArrayList<>();
        open.forEach((request, watched) -> {
            // An exception for a death or a revocation may have passed over its wait.
            if (request.isActive() && !watched.mayBeFreed && request.context.whyNoCalls() == null) {
                left.add("a request was never waited for: " + describe(request.operation()));
            }
        });
        ErrorClass errorClass = left.isEmpty() ? ErrorClass.OTHER : ErrorClass.REQUEST;
        if (left.isEmpty()) {
            left.addAll(leftovers.collect(world));
        }
        if (!left.isEmpty()) {
            String more = left.size() > MOST_LISTED ? "\n  and " + (left.size() - MOST_LISTED) + " more" : "";
            found(errorClass, String.join("\n  ", left.subList(0, Math.min(MOST_LISTED, left.size()))) + more);
        }
    }
}
