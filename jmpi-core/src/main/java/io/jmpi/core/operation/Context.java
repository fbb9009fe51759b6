package io.jmpi.core.operation;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.Status;
import io.jmpi.core.progress.Engine;
import io.jmpi.core.protocol.Envelopes;
import io.jmpi.core.protocol.MessageSpace;
import io.jmpi.core.protocol.Operation;
import io.jmpi.core.protocol.Receive;
import io.jmpi.datatype.ElementType;
import io.jmpi.spi.Failure;
import io.jmpi.spi.GroupView;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A {@link MessageSpace} in which operations can be started. */
public final class Context extends MessageSpace {
    /** That of all groups that make a communicator with no parent. No communicator has it. */
    public static final int GROUPS_ID = Envelopes.ASIDE - 2;

    public final LocalRank home;
    public final Engine engine;
    public final Gateway gateway;

    /** Stands for every send that was over before its request was made. */
    final Operation sent = new Finished(this, "isend");

    /** How many agreements have begun. Under the engine's lock. */
    public long agreements;

    private Context whole = this;
    private boolean joinsGroups;
    private @Nullable CallLog log;

    /** Threads may race to replace it, since each uses only its own. */
    private @Nullable Spares spares;

    /** Both arrays are indexed by rank, and are never changed. */
    public Context(LocalRank home, int rank, int[] peers, int[] ids) {
        this(home, rank, ids[rank], peers, ids);
    }

    private Context(LocalRank home, int rank, int id, int[] peers, int[] ids) {
        super(home.engine.protocol, rank, id, peers, ids);
        this.home = home;
        engine = home.engine;
        gateway = home.gateway;
    }

    /** Every operation but an unmatched message has one. */
    public static Context of(Operation operation) {
        return (Context) operation.space;
    }

    /** A request that stands for a blocking call which has returned. */
    public OperationRequest finished() {
        return new OperationRequest(this, sent, null, false);
    }

    /** An operation that is over, to name a call that has none in its errors. */
    public Operation standIn(String name) {
        return new Finished(this, name);
    }

    /** Makes some progress for such a call, and throws if the rank has failed. */
    public void poll(String name) {
        engine.runLocked(() -> {
            engine.pollLocked(sent);
            engine.health.require(standIn(name));
        });
    }

    /** Starts the operation and waits for it, deferring interrupts. */
    public Status run(Operation operation) {
        gateway.run(operation);
        return operation.status();
    }

    public OperationRequest start(Operation operation) {
        OperationRequest request = new OperationRequest(this, operation, null, false);
        gateway.start(request);
        return request;
    }

    /** The same for a request that a checked program must wait for. */
    public OperationRequest handOut(Operation operation) {
        OperationRequest request = new OperationRequest(this, operation, null, false);
        request.handedOut = true;
        gateway.start(request);
        return request;
    }

    /** See {@link Engine#trySend}. */
    boolean trySend(Object base, long offset, long bytes, ElementType<?> type, int dest, int tag) {
        return dest >= 0
                && messagesSeemSound()
                && engine.trySend(
                        peerOf(dest), Envelopes.of(idOf(dest), tag, false), type.signature(), base, offset, bytes);
    }

    public OperationRequest irecv(Object base, long offset, long bytes, ElementType<?> type, int source, int tag) {
        Spares own = spares();
        Receive receive = own.lend().aim(base, offset, bytes, type, source, tag);
        OperationRequest request = new OperationRequest(this, receive, own, false);
        request.handedOut = true;
        gateway.start(request);
        return request;
    }

    @SuppressWarnings("ReferenceEquality")
    Spares spares() {
        Spares own = spares;
        if (own == null || own.owner != Thread.currentThread()) {
            own = new Spares(this);
            spares = own;
        }
        return own;
    }

    /** The context of both groups, if this one faces one group of an intercommunicator; else this one. */
    public Context whole() {
        return whole;
    }

    /** Whether it holds the two groups of an intercommunicator. */
    public boolean joinsGroups() {
        return joinsGroups;
    }

    /** Its communicator asks first, as it is made. */
    public CallLog calls() {
        CallLog known = log;
        if (known == null) {
            known = home.callLogs.of(whole);
            log = known;
        }
        return known;
    }

    /** Null unless the context is a communicator's. */
    public @Nullable CallLog callsIfAny() {
        return log;
    }

    /** Begins a collective call, which ends with {@link CallLog#leave}. A second thread fails the rank. */
    public CallLog enterCollective(String name) {
        CallLog calls = calls();
        if (!calls.tryEnter()) {
            throw twoThreads(name);
        }
        return calls;
    }

    /** For a collective that runs without the lock: throws if it is barred. */
    public void requireCalls(String name) {
        if (!callsSeemSound()) {
            refuseIfBarred(name, true);
        }
    }

    /** The same for anything else that bypasses the protocol. */
    public void requireMessages(String name) {
        if (!messagesSeemSound()) {
            refuseIfBarred(name, false);
        }
    }

    /** No lambda, whose linking would hold up all survivors. */
    private void refuseIfBarred(String name, boolean collective) {
        engine.runLocked(new Runnable() {
            @Override
            public void run() {
                Failure why = collective ? whyNoCalls() : whyNoMessages();
                if (why != null) {
                    throw why.exception(name, rank());
                }
            }
        });
    }

    private MpiException twoThreads(String name) {
        String detail =
                "two threads of rank " + rank() + " are in collectives on one communicator, so their order is left "
                        + "to chance; give each thread a dup of its own";
        return engine.locked(() -> engine.failForMistake(new Failure(ErrorClass.OTHER, -1, detail)))
                .exception(name, rank());
    }

    /** Tells those who ask that this rank has come to the closing of the window or file that owns the context. */
    public void markClosing() {
        calls().closing = true;
    }

    public boolean isClosing() {
        return log != null && log.closing;
    }

    /** The same space of messages, in which only these ranks are addressed, and this one has a rank in another group. */
    public Context facing(int ownRank, int[] members) {
        Context facing = select(ownRank, members, 0);
        facing.whole = this;
        joinsGroups = true;
        calls().kindsOnly = true;
        return facing;
    }

    /** The same ranks, in a space of messages that no call of the program reaches. */
    public Context aside() {
        int[] members = new int[size()];
        Arrays.setAll(members, member -> member);
        return select(rank(), members, Envelopes.ASIDE);
    }

    /** As {@link #aside()}, for a subset of the ranks that includes this one. */
    public Context aside(GroupView subset) {
        GroupView all = group();
        int[] members = new int[subset.size()];
        Arrays.setAll(members, member -> subset.translate(member, all));
        return select(subset.rank(), members, Envelopes.ASIDE);
    }

    private Context select(int ownRank, int[] members, int idOffset) {
        int[] newPeers = new int[members.length];
        int[] newIds = new int[members.length];
        for (int i = 0; i < members.length; i++) {
            newPeers[i] = peerOf(members[i]);
            newIds[i] = idOf(members[i]) + idOffset;
        }
        return new Context(home, ownRank, id + idOffset, newPeers, newIds);
    }

    private static final class Finished extends Operation {
        Finished(Context context, String name) {
            super(context, name);
            complete();
        }

        @Override
        public void begin() {}
    }
}
