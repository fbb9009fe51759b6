package io.jmpi.trace;

import static io.jmpi.trace.TraceFormat.BLOCKING;
import static io.jmpi.trace.TraceFormat.NOBODY;

import io.jmpi.Comm;
import io.jmpi.Status;
import io.jmpi.core.observe.Agreement;
import io.jmpi.core.operation.BlockExchange;
import io.jmpi.core.operation.Context;
import io.jmpi.core.operation.DirectCollective;
import io.jmpi.core.operation.Execution;
import io.jmpi.core.operation.PartitionedReceiving;
import io.jmpi.core.operation.PartitionedSending;
import io.jmpi.core.operation.Sequence;
import io.jmpi.core.protocol.Envelopes;
import io.jmpi.core.protocol.Operation;
import io.jmpi.core.protocol.Receive;
import io.jmpi.core.protocol.Send;
import io.jmpi.core.protocol.Transfer;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Collective;
import io.jmpi.core.schedule.Extents;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** Puts operations into the words of a trace. */
final class TraceNotes {
    final Recorder recorder;
    private final Context world;

    /** The numbers of the communicators. Under this object's monitor. */
    private final Map<Context, Integer> numbers = new WeakHashMap<>();

    TraceNotes(Recorder recorder, Context world) {
        this.recorder = recorder;
        this.world = world;
        lookUp(world);
    }

    Caller begin(int kind, String name, int mode, long request, long nanos) {
        Caller caller = recorder.caller();
        caller.begin(kind, nanos, name, mode, request);
        caller.enter();
        return caller;
    }

    /** For a call that may need no operation. Either rank may be PROC_NULL. */
    Caller begin(Context context, String name, long request, int dest, int source, int tag, long bytes) {
        Caller caller = recorder.caller();
        int mode = request == 0 ? BLOCKING : TraceFormat.NONBLOCKING;
        Entry entry = caller.begin(TraceFormat.POINT_TO_POINT, System.nanoTime(), name, mode, request);
        entry.put(numberOf(context)).put(0);
        put(entry, context.peerOrSpecial(dest), tag, bytes);
        put(entry, context.peerOrSpecial(source), tag, bytes);
        caller.enter();
        return caller;
    }

    Caller begin(DirectCollective collective) {
        Caller caller = recorder.caller();
        Call call = collective.call();
        Entry entry = caller.begin(
                TraceFormat.COLLECTIVE, System.nanoTime(), call.collective().label(), BLOCKING, 0);
        putCall(caller, entry.put(numberOf(collective.context())), call);
        caller.enter();
        return caller;
    }

    Caller begin(Operation operation, int mode, long request, long nanos) {
        if (operation instanceof Sequence sequence) {
            return begin(sequence.shown(), mode, request, nanos);
        } else if (operation instanceof Agreement) {
            return begin(TraceFormat.OTHER, "check", mode, request, nanos);
        }
        Caller caller = recorder.caller();
        Send send = operation instanceof PartitionedSending parts ? parts.offerSend : operation.outgoing();
        Receive receive = operation.incoming();
        int kind = send != null || receive != null
                ? TraceFormat.POINT_TO_POINT
                : isCollective(operation) ? TraceFormat.COLLECTIVE : TraceFormat.OTHER;
        Entry entry = caller.begin(kind, nanos, operation.name, mode, request);
        if (kind != TraceFormat.OTHER) {
            entry.put(numberOf(Context.of(operation)));
        }
        if (kind == TraceFormat.POINT_TO_POINT) {
            entry.put(send != null && send.synchronous ? 1 : 0);
            put(entry, operation, send);
            put(entry, operation, receive);
        } else if (kind == TraceFormat.COLLECTIVE) {
            putCollective(caller, entry, operation);
        }
        caller.enter();
        return caller;
    }

    /** The call of an intercommunicator's collective does not say what moves. */
    private static boolean isCollective(Operation operation) {
        return operation instanceof Execution execution
                ? !Context.of(operation).joinsGroups() || execution.call.count() > 0
                : operation instanceof BlockExchange;
    }

    private static void putCall(Caller caller, Entry entry, Call call) {
        entry.put(caller.numberOf(call.collective().label())).put(call.root());
        entry.put(call.bytes()).put(call.elementBytes()).put(call.commutative() ? 1 : 0);
        putBlocks(entry, call, call.inputBlocks());
        putBlocks(entry, call, call.outputBlocks());
    }

    private static void putCollective(Caller caller, Entry entry, Operation operation) {
        if (operation instanceof Execution execution) {
            putCall(caller, entry, execution.call);
            return;
        }
        entry.put(caller.numberOf(Collective.ALLTOALLV.label()))
                .put(0)
                .put(0)
                .put(1)
                .put(1);
        BlockExchange blocks = (BlockExchange) operation;
        putBlocks(entry, operation.space.size(), blocks.sends());
        putBlocks(entry, operation.space.size(), blocks.receives());
    }

    private static void putBlocks(Entry entry, Call call, @Nullable Extents blocks) {
        entry.put(blocks == null ? 0 : call.size());
        for (int member = 0; blocks != null && member < call.size(); member++) {
            entry.put(blocks.count(member) * call.elementBytes());
        }
    }

    private static void putBlocks(Entry entry, int size, List<? extends Transfer> transfers) {
        long[] bytes = new long[size];
        for (Transfer transfer : transfers) {
            bytes[transfer.awaitedMember()] += transfer.length();
        }
        entry.put(size);
        for (long block : bytes) {
            entry.put(block);
        }
    }

    /** A partitioned message counts as one, addressed as its offer. */
    private static void put(Entry entry, Operation whole, @Nullable Transfer side) {
        if (side == null) {
            entry.put(NOBODY);
            return;
        }
        long bytes = side.length();
        if (whole instanceof PartitionedSending parts) {
            bytes = parts.totalBytes();
        } else if (whole instanceof PartitionedReceiving parts) {
            bytes = parts.totalBytes();
        }
        put(entry, side.awaitedPeer(), tagIn(side.envelope(), (int) side.envelope()), bytes);
    }

    /** Messages that the program's receives cannot match get negative tags. */
    private static int tagIn(long envelope, int tag) {
        return Envelopes.isPlain(envelope) ? tag : tag | Integer.MIN_VALUE;
    }

    private static void put(Entry entry, int peer, int tag, long bytes) {
        if (peer == Comm.PROC_NULL) {
            entry.put(NOBODY);
        } else {
            entry.put(peer).put(tag).put(bytes);
        }
    }

    /** Ends a call that has received nothing. */
    static void end(Caller caller, boolean returned) {
        caller.end(System.nanoTime(), returned ? 0 : TraceFormat.THREW, 0).put(NOBODY);
        caller.leave();
    }

    static void end(Caller caller, Context context, Status received) {
        Entry entry = caller.end(System.nanoTime(), 0, 0);
        put(entry, context.peerOrSpecial(received.source()), received.tag(), received.bytes());
        caller.leave();
    }

    /** Ends a call that has seen the operation to its end. */
    static void end(Caller caller, long nanos, boolean returned, long request, Operation over) {
        int flags = (returned ? 0 : TraceFormat.THREW) | (over.wasWithdrawn() ? TraceFormat.CANCELLED : 0);
        Entry entry = caller.end(nanos, flags, request);
        Receive receive = over.incoming();
        Status status = over.status();
        if (receive == null || status.source() < 0) {
            entry.put(NOBODY);
        } else {
            put(entry, over.space.peerOf(status.source()), tagIn(receive.envelope(), status.tag()), status.bytes());
        }
        caller.leave();
    }

    private int numberOf(Context context) {
        return world.equals(context) ? 0 : lookUp(context);
    }

    private synchronized int lookUp(Context context) {
        Context whole = context.whole();
        Integer number = numbers.get(whole);
        if (number == null) {
            int[] members = new int[whole.size()];
            for (int member = 0; member < members.length; member++) {
                members[member] = whole.peerOf(member);
            }
            number = recorder.declare(whole.idOf(0), members);
            numbers.put(whole, number);
        }
        return number;
    }
}
