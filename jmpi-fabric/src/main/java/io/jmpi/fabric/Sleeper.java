package io.jmpi.fabric;

import java.util.concurrent.TimeUnit;

/**
 * When the helper thread sleeps. Traffic is watched only between {@link #arm} and its first event, so what a caller polls
 * for wakes nobody.
 *
 * <p>Some work raises no event, such as a packet held for a burst. While there is any, the helper looks up once a tick,
 * and ends its sleep if nobody has polled since the last.
 *
 * <p>An announcement may come for a small receive, and the descriptor does not tell it from other traffic. Arming costs
 * system calls, so a rank that turns to its small receives in quick succession gets ticks for them, until it stays away
 * for a whole one.
 *
 * <p>{@link #block} runs on the helper, and the rest runs under the engine's lock.
 */
final class Sleeper {
    private static final int BLIND_TICK_MILLIS = 1;

    /** Arming this often within this time costs small messages too much. */
    private static final int BUSY_ARMINGS = 16;

    private static final long BUSY_NANOS = TimeUnit.MILLISECONDS.toNanos(8);

    private final WaitSet waitSet;
    private final Clock clock;
    private final boolean seesTraffic;

    /** Set by each poll, and cleared by the helper before each tick. */
    private volatile boolean polled;

    private volatile boolean attended;
    private volatile boolean armed;
    private final Ticker forWork = new Ticker(1, 16);
    private final Ticker forReceives = new Ticker(4, 8);
    private final Ticker forStalledWork = new Ticker(20, 1);

    /** Set under the lock, and cleared by the helper. */
    private volatile boolean busy;

    private int armings;
    private long armingSince;

    /** If the set sees no traffic, an armed sleep lasts one tick. */
    Sleeper(WaitSet waitSet, Clock clock) {
        this.waitSet = waitSet;
        this.clock = clock;
        seesTraffic = waitSet.seesTraffic();
    }

    /** Whether there is a helper, so that {@link #needsPolling} is sure to have its effect. */
    boolean isAttended() {
        return attended;
    }

    /** Finding it armed is enough even if the event has just fired: the engine watches again after that. */
    void arm() {
        if (!armed) {
            armed = true;
            if (seesTraffic) {
                waitSet.watchTraffic(true);
            } else {
                waitSet.wake();
            }
        }
    }

    void disarm() {
        if (armed) {
            armed = false;
            if (seesTraffic) {
                waitSet.watchTraffic(false);
            }
        }
    }

    void onPoll() {
        if (!polled) {
            polled = true;
        }
    }

    /** Says whether there is work that raises no event and is moving, and such that waits for a peer. */
    void needsPolling(boolean moving, boolean stalled) {
        boolean starts = forWork.need(moving);
        starts |= forStalledWork.need(stalled);
        if (starts) {
            waitSet.wake();
        }
    }

    /** Whether small receives are worth arming for. If not, they need {@link #ticksForReceives}. */
    boolean mayArmForReceives() {
        if (busy || !seesTraffic) {
            return false;
        }
        long now = clock.nanos();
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
            waitSet.wake();
        }
    }

    void block(long nanos) {
        attended = true;
        long start = clock.nanos();
        for (long left = nanos; left > 0; left = nanos - (clock.nanos() - start)) {
            boolean blind = armed && !seesTraffic;
            int tick = blind
                    ? BLIND_TICK_MILLIS
                    : Math.min(forWork.millis(), Math.min(forReceives.millis(), forStalledWork.millis()));
            polled = false;
            int millis = (int) Math.min(tick, Math.ceilDiv(left, TimeUnit.MILLISECONDS.toNanos(1)));
            WaitSet.Event event = waitSet.sleep(millis);
            if (event != WaitSet.Event.TIMEOUT) {
                if (event == WaitSet.Event.TRAFFIC) {
                    armed = false;
                }
                return;
            }
            boolean needed = forWork.tick();
            needed |= forReceives.tick();
            needed |= forStalledWork.tick();
            if (blind || (needed && !polled)) {
                busy = false;
                return;
            }
        }
    }
}
