package io.jmpi.fabric;

import io.jmpi.core.transport.RemoteMemory;
import io.jmpi.fabric.RmaWire.Registration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The target's side of puts and gets. A peer that asks for a share's key is a <em>holder</em>. An access with a closed key
 * breaks the connection, so a share that must close before its holders know of it is recalled from them first.
 */
final class Shares {
    private final Registry registry;
    private final Signals signals;
    private final Runnable onWork;
    private final Map<Long, Share> open = new HashMap<>();
    private final List<Share> recalling = new ArrayList<>(0);
    private long lastId;

    /** {@code onWork} is told when {@link #advance} has more to do. */
    Shares(Registry registry, Signals signals, Runnable onWork) {
        this.registry = registry;
        this.signals = signals;
        this.onWork = onWork;
    }

    RemoteMemory.@Nullable Share add(long address, long bytes) {
        Registration registration = registry.registerWindow(address, bytes);
        if (registration == null) {
            return null;
        }
        Share share = new Share(++lastId, registration);
        open.put(share.id, share);
        return share;
    }

    void onOpen(Peer peer, long id) {
        Share share = open.get(id);
        if (share == null || share.recalled) {
            signals.send(peer, Signals.RECALL, id);
        } else if (peer.takesFrames()) {
            share.holders.add(peer);
            signals.send(peer, Signals.GRANT, id, share.registration.remoteAddress(), share.registration.key());
        }
    }

    void onReturned(Peer peer, long id) {
        Share share = open.get(id);
        if (share != null) {
            share.holders.remove(peer);
        }
    }

    /** It may still run, so the keys that it has must stop working. */
    void onGivenUp(Peer peer) {
        for (Share share : open.values()) {
            if (share.holders.contains(peer)) {
                share.beginRecall();
            }
        }
    }

    void recallAll() {
        for (Share share : open.values()) {
            share.beginRecall();
        }
    }

    /** Ends the recalls that wait for nobody, and returns how many. */
    int advance() {
        int ended = 0;
        for (int i = recalling.size() - 1; i >= 0; i--) {
            Share share = recalling.get(i);
            if (!share.hasLivingHolder()) {
                recalling.remove(i);
                share.close();
                ended++;
            }
        }
        return ended;
    }

    boolean isBusy() {
        return !recalling.isEmpty();
    }

    private final class Share implements RemoteMemory.Share {
        private final long id;
        private final Registration registration;
        private final Set<Peer> holders = new HashSet<>();
        private boolean recalled;
        private @Nullable Runnable whenRecalled;

        Share(long id, Registration registration) {
            this.id = id;
            this.registration = registration;
        }

        @Override
        public long id() {
            return id;
        }

        @Override
        public void recall(Runnable done) {
            whenRecalled = done;
            beginRecall();
            if (!recalling.contains(this)) {
                recalling.add(this); // an earlier recall is over already
            }
            onWork.run();
        }

        void beginRecall() {
            if (!recalled) {
                recalled = true;
                recalling.add(this);
                for (Peer holder : holders) {
                    signals.send(holder, Signals.RECALL, id);
                }
            }
        }

        /** A peer ends its accesses before it leaves. */
        boolean hasLivingHolder() {
            for (Peer holder : holders) {
                if (!holder.left && !holder.retired) {
                    return true;
                }
            }
            return false;
        }

        @Override
        public void close() {
            open.remove(id);
            holders.clear();
            registration.close();
            Runnable done = whenRecalled;
            whenRecalled = null;
            if (done != null) {
                done.run();
            }
        }
    }
}
