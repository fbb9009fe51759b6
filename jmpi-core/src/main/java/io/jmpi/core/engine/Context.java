package io.jmpi.core.engine;

import io.jmpi.Comm;
import io.jmpi.spi.GroupView;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A communicator as the engine sees it: who its ranks are, and the id that each gave it. Every rank picks its own id, so
 * threads can make communicators at once with no agreement. Ids are even; the odd one above is for collectives.
 */
public final class Context {
    final Engine engine;
    final int id;

    /** For blocking calls, which then allocate no request. */
    final Send spareSend;

    final Receive spareReceive;

    private final int rank;
    private final int[] peers;
    private final int[] ids;
    private int @Nullable [] ranksByPeer;

    /** Both arrays are indexed by rank, and are never changed. */
    public Context(Engine engine, int rank, int[] peers, int[] ids) {
        this.engine = engine;
        this.rank = rank;
        this.peers = peers;
        this.ids = ids;
        id = ids[rank];
        spareSend = new Send(this, "send");
        spareReceive = new Receive(this, "recv");
    }

    public Engine engine() {
        return engine;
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
