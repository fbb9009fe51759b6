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
 * <p>{@link #block} runs on the helper and {@link #wake} anywhere; the rest runs under the engine's lock.
 */
final class Sleeper {
    private static final int TICK_MILLIS = 1;

    /** Ticks go on this long after the last need, since starting them costs the sender a wake-up. */
    private static final int SPARE_TICKS = 16;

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
    private volatile boolean needsPolling;
    private volatile boolean neededLately;
    private volatile boolean ticking;
    private int idleTicks;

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

    void needsPolling(boolean needed) {
        if (needed == needsPolling) {
            return;
        }
        // This writes the need and then reads ticking; stopTicking does the reverse, so one sees the other.
        needsPolling = needed;
        if (needed) {
            neededLately = true;
            if (!ticking) {
                ticking = true;
                wake();
            }
        }
    }

    void block(long nanos) {
        attended = true;
        long start = System.nanoTime();
        for (long left = nanos; left > 0; left = nanos - (System.nanoTime() - start)) {
            boolean blind = armed && !hasDescriptor();
            boolean tick = ticking || blind;
            int pollsBefore = polls.getOpaque();
            long millis = tick ? TICK_MILLIS : Math.ceilDiv(left, TimeUnit.MILLISECONDS.toNanos(1));
            if (C.epoll_wait(epoll, event, 1, (int) Math.min(millis, Integer.MAX_VALUE)) > 0) {
                if (event.get(JAVA_INT, EVENT_TOKEN) == TRAFFIC) {
                    armed = false;
                } else {
                    C.eventfd_read(wakeDescriptor, event);
                }
                return;
            }
            if (blind || (needsPolling && polls.getOpaque() == pollsBefore)) {
                return;
            }
            if (tick) {
                countTick();
            }
        }
    }

    private void countTick() {
        if (needsPolling || neededLately) {
            neededLately = false;
            idleTicks = 0;
        } else if (++idleTicks >= SPARE_TICKS) {
            stopTicking();
        }
    }

    private void stopTicking() {
        idleTicks = 0;
        ticking = false;
        if (needsPolling) {
            ticking = true;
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
