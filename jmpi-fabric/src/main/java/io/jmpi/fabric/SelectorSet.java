package io.jmpi.fabric;

import io.jmpi.fabric.join.Sockets;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.Iterator;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The helper's own selector over a {@link TcpWire}'s sockets. Only a wake-up changes what a selection waits for. So the helper stays
 * in one when traffic ceases to be watched, and parks once some has come.
 *
 * <p>Other threads set a flag and then read {@link #selecting}; the helper sets that and then reads the flags.
 */
final class SelectorSet implements WaitSet {
    private final TcpWire wire;
    private final Selector selector;

    /** The helper registers them itself: a selector keeps a closed socket open until its next selection, and there may be no helper. */
    private final Set<SelectableChannel> unregistered = ConcurrentHashMap.newKeySet();

    private final AtomicBoolean woken = new AtomicBoolean();
    private final AtomicBoolean watched = new AtomicBoolean();
    private final AtomicBoolean changed = new AtomicBoolean();
    private volatile boolean selecting;
    private volatile @Nullable Thread helper;

    SelectorSet(TcpWire wire, Selector selector) {
        this.wire = wire;
        this.selector = selector;
    }

    void add(SelectableChannel channel) {
        unregistered.add(channel);
        changed.set(true);
        rouse();
    }

    void onClosed(SelectableChannel channel) {
        unregistered.remove(channel);
        changed.set(true);
        rouse();
    }

    @Override
    public boolean seesTraffic() {
        return true;
    }

    @Override
    public boolean mayWait() {
        return !wire.holdsPackets();
    }

    @Override
    public void watchTraffic(boolean now) {
        watched.set(now);
        if (now && !selecting) {
            LockSupport.unpark(helper);
        }
    }

    @Override
    public void wake() {
        woken.set(true);
        rouse();
    }

    private void rouse() {
        if (selecting) {
            selector.wakeup();
        } else {
            LockSupport.unpark(helper);
        }
    }

    @Override
    public Event sleep(int millis) {
        helper = Thread.currentThread();
        long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
        try {
            while (!woken.getAndSet(false)) {
                var _ = Thread.interrupted(); // or no sleep would last
                if (changed.getAndSet(false)) {
                    register();
                }
                long left = deadline - System.nanoTime();
                if (left <= 0) {
                    return Event.TIMEOUT;
                } else if (!watched.get()) {
                    LockSupport.parkNanos(this, left);
                } else if (select(left) && watched.getAndSet(false)) {
                    return Event.TRAFFIC;
                }
            }
            return Event.WAKE;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void register() throws IOException {
        for (Iterator<SelectableChannel> channels = unregistered.iterator(); channels.hasNext(); ) {
            SelectableChannel channel = channels.next();
            channels.remove();
            try {
                channel.register(selector, channel.validOps() & (SelectionKey.OP_READ | SelectionKey.OP_ACCEPT));
            } catch (ClosedChannelException | CancelledKeyException _) {
                // It has been replaced already.
            }
        }
        selector.selectNow(); // frees the closed ones
    }

    private boolean select(long nanos) throws IOException {
        selector.selectedKeys().clear();
        selecting = true;
        boolean ready = !woken.get() && !changed.get() && selector.select(Math.ceilDiv(nanos, 1_000_000)) > 0;
        selecting = false;
        return ready;
    }

    @Override
    public void close() {
        Sockets.discard(selector);
    }
}
