package io.jmpi.fabric;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;

/** The origin's side of puts and gets: its {@link Link}s, and what they have in common. */
final class Links {
    final OneSidedWire wire;
    final Peers peers;
    final Staging staging;
    final Registry registry;
    final Signals signals;

    long bytesPut;
    long bytesGot;

    /** Set once the rank has failed, which may happen within an access's outcome. */
    boolean stopped;

    private final Runnable onWork;
    private final Map<Name, Link> open = new HashMap<>();

    /** Those that have work, in the order in which they get buffers. */
    private final ArrayDeque<Link> active = new ArrayDeque<>(0);

    /** Not a record, whose methods would be linked at the first access. */
    private static final class Name {
        private final int rank;
        private final long shareId;

        Name(Peer peer, long shareId) {
            rank = peer.rank;
            this.shareId = shareId;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Name name && name.rank == rank && name.shareId == shareId;
        }

        @Override
        public int hashCode() {
            return 31 * rank + Long.hashCode(shareId);
        }
    }

    /** {@code onWork} is told when {@link #advance} has more to do. */
    Links(OneSidedWire wire, Peers peers, Staging staging, Registry registry, Signals signals, Runnable onWork) {
        this.wire = wire;
        this.peers = peers;
        this.staging = staging;
        this.registry = registry;
        this.signals = signals;
        this.onWork = onWork;
    }

    Link add(Peer peer, long shareId) {
        Link link = new Link(this, peer, shareId);
        open.put(new Name(peer, shareId), link);
        return link;
    }

    void remove(Peer peer, long shareId) {
        open.remove(new Name(peer, shareId));
    }

    void onGrant(Peer peer, long shareId, long address, long key) {
        Link link = open.get(new Name(peer, shareId));
        if (link != null) {
            link.onGrant(address, key);
        }
    }

    void onRecall(Peer peer, long shareId) {
        Link link = open.get(new Name(peer, shareId));
        if (link != null) {
            link.onRecall();
        } else {
            signals.send(peer, Signals.RETURNED, shareId);
        }
    }

    void activate(Link link) {
        if (!link.active) {
            link.active = true;
            active.addLast(link);
        }
        onWork.run();
    }

    /** Returns how many things it did. */
    int advance() {
        int work = 0;
        for (int left = active.size(); left > 0 && !stopped; left--) {
            Link link = active.getFirst();
            work += link.advance();
            active.removeFirst();
            link.active = link.hasWork();
            if (link.active) {
                active.addLast(link);
            }
        }
        // Only now, or a link would take back each buffer that it has freed.
        int posted = 0;
        for (Link link : active) {
            posted += link.post();
        }
        if (posted > 0) {
            active.addLast(active.removeFirst());
        }
        return work + posted;
    }

    boolean isBusy() {
        return !active.isEmpty();
    }
}
