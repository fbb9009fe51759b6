package io.jmpi.fabric;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.fabric.bindings.C;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Where the helper thread sleeps: an epoll set of an eventfd and the provider's descriptor. That descriptor is watched
 * only between {@link #arm} and its first event, so traffic that a caller polls for wakes nobody.
 *
 * <p>Some work raises no event, such as a packet held for a burst. While there is any, the helper looks up once a tick,
 * and ends its sleep if nobody has polled since the last.
 *
 * <p>An announcement may come for a small receive, and the descriptor does not tell it from other traffic. Arming costs
 * system calls, so a rank that turns to its small receives in quick succession gets ticks for them, until it stays away
 * for a whole one.
 *
 * <p>{@link #block} runs on the helper and {@link #wake} anywhere; the rest runs under the engine's lock.
 */
final class Sleeper {
    private static final int BLIND_TICK_MILLIS = 1;

    /** Arming this often within this time costs small messages too much. */
    private static final int BUSY_ARMINGS = 16;

    private static final long BUSY_NANOS = TimeUnit.MILLISECONDS.toNanos(8);

    private static final int WAKE = 0;
    private static final int TRAFFIC = 1;

    /** An event's data starts at offset 4 on x86-64 and at 8 elsewhere, so this int lies within it on all. */
    private static final int EVENT_TOKEN = 8;

    private static final int EVENT_BYTES = 16;

    private final int providerDescriptor;
    private final int epoll;
    private final int wakeDescriptor;
    private final MemorySegment request;
    private final MemorySegment event;
    private final AtomicInteger polls = new AtomicInteger();
    private volatile boolean attended;
    private volatile boolean armed;
    private final Ticker forWork = new Ticker(1, 16);
    private final Ticker forReceives = new Ticker(4, 8);
    private final Ticker forStalledWork = new Ticker(20, 1);

    /** Set under the lock, and cleared by the helper. */
    private volatile boolean busy;

    private int armings;
    private long armingSince;

    /** With no descriptor from the provider (-1), an armed sleep lasts one tick. */
    Sleeper(Domain domain, int providerDescriptor) {
        this.providerDescriptor = providerDescriptor;
        request = domain.allocate(EVENT_BYTES);
        event = domain.allocate(EVENT_BYTES);
        epoll = C.epoll_create1(C.EPOLL_CLOEXEC());
        wakeDescriptor = C.eventfd(0, C.EFD_CLOEXEC() | C.EFD_NONBLOCK());
        if (!control(C.EPOLL_CTL_ADD(), wakeDescriptor, C.EPOLLIN(), WAKE)
                || (providerDescriptor >= 0
                        && !control(C.EPOLL_CTL_ADD(), providerDescriptor, C.EPOLLONESHOT(), TRAFFIC))) {
            close();
            throw new MpiException(ErrorClass.OTHER, "cannot make an epoll set for libfabric; is ulimit -n too low?");
        }
    }

    /** Whether there is a helper, so that {@link #needsPolling} is sure to have its effect. */
    boolean isAttended() {
        return attended;
    }

    boolean hasDescriptor() {
        return providerDescriptor >= 0;
    }

    /** Finding it armed is enough even if the event has just fired: the engine watches again after that. */
    void arm() {
        if (!armed) {
            armed = true;
            if (hasDescriptor()) {
                control(C.EPOLL_CTL_MOD(), providerDescriptor, C.EPOLLIN() | C.EPOLLONESHOT(), TRAFFIC);
            } else {
                wake();
            }
        }
    }

    void disarm() {
        if (armed) {
            armed = false;
            if (hasDescriptor()) {
                control(C.EPOLL_CTL_MOD(), providerDescriptor, C.EPOLLONESHOT(), TRAFFIC);
            }
        }
    }

    void onPoll() {
        polls.setOpaque(polls.getPlain() + 1);
    }

    /** Says whether there is work that raises no event and is moving, and such that waits for a peer. */
    void needsPolling(boolean moving, boolean stalled) {
        boolean starts = forWork.need(moving);
        starts |= forStalledWork.need(stalled);
        if (starts) {
            wake();
        }
    }

    /** Whether small receives are worth arming for. If not, they need {@link #ticksForReceives}. */
    boolean mayArmForReceives() {
        if (busy || !hasDescriptor()) {
            return false;
        }
        long now = System.nanoTime();
        if (armings == 0 || now - armingSince > BUSY_NANOS) {
            armingSince = now;
            armings = 0;
        }
        if (++armings == BUSY_ARMINGS) {
            armings = 0;
            busy = true;
        }
        return true;
    }

    void ticksForReceives(boolean needed) {
        if (forReceives.need(needed)) {
            wake();
        }
    }

    void block(long nanos) {
        attended = true;
        long start = System.nanoTime();
        for (long left = nanos; left > 0; left = nanos - (System.nanoTime() - start)) {
            boolean blind = armed && !hasDescriptor();
            int tick = blind
                    ? BLIND_TICK_MILLIS
                    : Math.min(forWork.millis(), Math.min(forReceives.millis(), forStalledWork.millis()));
            int pollsBefore = polls.getOpaque();
            int millis = (int) Math.min(tick, Math.ceilDiv(left, TimeUnit.MILLISECONDS.toNanos(1)));
            if (C.epoll_wait(epoll, event, 1, millis) > 0) {
                if (event.get(JAVA_INT, EVENT_TOKEN) == TRAFFIC) {
                    armed = false;
                } else {
                    C.eventfd_read(wakeDescriptor, event);
                }
                return;
            }
            boolean needed = forWork.tick();
            needed |= forReceives.tick();
            needed |= forStalledWork.tick();
            if (blind || (needed && polls.getOpaque() == pollsBefore)) {
                busy = false;
                return;
            }
        }
    }

    void wake() {
        C.eventfd_write(wakeDescriptor, 1);
    }

    private boolean control(int operation, int descriptor, int events, int token) {
        request.set(JAVA_INT, 0, events);
        request.set(JAVA_INT, EVENT_TOKEN, token);
        return C.epoll_ctl(epoll, operation, descriptor, request) == 0;
    }

    void close() {
        C.close(epoll);
        C.close(wakeDescriptor);
    }
}
