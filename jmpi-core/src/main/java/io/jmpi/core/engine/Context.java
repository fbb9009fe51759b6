package io.jmpi.core.engine;

import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.spi.GroupView;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A communicator as the engine sees it: who its ranks are, and the id that each gave it. Every rank picks its own id, so
 * threads can make communicators at once with no agreement. Ids are even; the odd one above is for collectives.
 */
public final class Context {
    /** Added to ids for the messages that make communicators. Ordinary ids stay below it. */
    public static final int ASIDE = 1 << 30;

    final Engine engine;
    final int id;

    /** For blocking calls, which then allocate no request. */
    final Send spareSend;

    final Receive spareReceive;

    /** The context of both groups, if this one faces one of them; else this one. */
    Context whole = this;

    /** Whether it holds the two groups of an intercommunicator. */
    boolean joinsGroups;

    /** Null unless the context is a communicator's. */
    @Nullable
    CallLog log;

    /** Its number in the rank's trace, once it has one. */
    int traceNumber = -1;

    /** Of the last direct receive. The next is often the same, and then allocates nothing. */
    MessageStatus lastStatus = MessageStatus.EMPTY;

    private final int rank;
    private final int[] peers;
    private final int[] ids;
    private int @Nullable [] ranksByPeer;

    /** Both arrays are indexed by rank, and are never changed. */
    public Context(Engine engine, int rank, int[] peers, int[] ids) {
        this(engine, rank, ids[rank], peers, ids);
    }

    private Context(Engine engine, int rank, int id, int[] peers, int[] ids) {
        this.engine = engine;
        this.rank = rank;
        this.peers = peers;
        this.ids = ids;
        this.id = id;
        spareSend = new Send(this, "send");
        spareReceive = new Receive(this, "recv");
    }

    public Engine engine() {
        return engine;
    }

    /** Its communicator asks first, as it is made. */
    public CallLog calls() {
        CallLog known = log;
        if (known == null) {
            known = engine.callLogs.of(whole);
            log = known;
        }
        return known;
    }

    /** Begins a collective call, which ends with {@link CallLog#leave}. A second thread fails the rank. */
    public CallLog enterCollective(String name) {
        CallLog calls = calls();
        if (!calls.tryEnter()) {
            Failure why = engine.locked(() -> engine.failForMistake(new Failure(
                    ErrorClass.OTHER,
                    -1,
                    "two threads of rank " + rank + " are in collectives on one communicator, so their order is left "
                            + "to chance; give each thread a dup of its own")));
            throw new MpiException(why.errorClass(), name, rank, -1, why.detail(), why.cause());
        }
        return calls;
    }

    /** Tells those who ask that this rank has come to the closing of the window or file that owns the context. */
    public void markClosing() {
        calls().closing = true;
    }

    public int rank() {
        return rank;
    }

    public int size() {
        return peers.length;
    }

    /** The rank's number in the world. */
    public int peerOf(int member) {
        return peers[member];
    }

    public int idOf(int member) {
        return ids[member];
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
        int[] members = new int[peers.length];
        Arrays.setAll(members, member -> member);
        return select(rank, members, ASIDE);
    }

    /** As {@link #aside()}, for a subset of the ranks that includes this one. */
    public Context aside(GroupView subset) {
        GroupView all = group();
        int[] members = new int[subset.size()];
        Arrays.setAll(members, member -> subset.translate(member, all));
        return select(subset.rank(), members, ASIDE);
    }

    private Context select(int ownRank, int[] members, int idOffset) {
        int[] newPeers = new int[members.length];
        int[] newIds = new int[members.length];
        for (int i = 0; i < members.length; i++) {
            newPeers[i] = peers[members[i]];
            newIds[i] = ids[members[i]] + idOffset;
        }
        return new Context(engine, ownRank, id + idOffset, newPeers, newIds);
    }

    /** The ranks that this context addresses. */
    public GroupView group() {
        return new GroupView(peers, engine.world().rank());
    }

    /** As {@link #peerOf}, but wildcards and PROC_NULL stay as they are. */
    int peerOrSpecial(int member) {
        return member < 0 ? member : peers[member];
    }

    long envelopeFor(int member, int tag, boolean collective) {
        return Frames.envelope((member == Comm.PROC_NULL ? 0 : ids[member]) + (collective ? 1 : 0), tag);
    }

    long ownEnvelope(int tag, boolean collective) {
        return Frames.envelope(id + (collective ? 1 : 0), tag);
    }

    /** Under the lock. */
    int rankOf(int peer) {
        if (ranksByPeer == null) {
            ranksByPeer = new int[engine.peers.length];
            Arrays.fill(ranksByPeer, Comm.UNDEFINED);
            for (int member = 0; member < peers.length; member++) {
                ranksByPeer[peers[member]] = member;
            }
        }
        return ranksByPeer[peer];
    }
}
