package io.jmpi.core.engine;

import io.jmpi.core.transport.Effort;
import io.jmpi.core.transport.Interest;
import io.jmpi.core.transport.Transport;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The one bounded step that moves everything along, and the rule for who runs it: a caller that polls, or else the
 * helper threads, which the transports wake for what this rank has an interest in. All under the engine's lock.
 */
final class Progress {
    final Mode mode;
    private final Engine engine;
    private final Transport local;
    private final @Nullable Transport remote;
    private final ArrayDeque<Execution> runnable = new ArrayDeque<>();

    /** The services whose next request has arrived. */
    final ArrayDeque<Service> dueServices = new ArrayDeque<>();

    /** How many services must answer with no call from the program. */
    int services;

    /** How many of them are held up by a transfer, whose end must then wake the helper. */
    int heldServices;

    /** The threads that are parked in a wait, and what each waits for. */
    final Map<Thread, Wait> sleepers = new HashMap<>();

    /** What the program has last tested or waited for with a time limit, since the tick last looked. */
    @Nullable
    Operation polled;

    /** How many threads have let go of the lock to run a collective's operator or copy. */
    int computing;

    /** How often a thread has gone to sleep. */
    long sleeps;

    /** How many threads are in a wait and awake. */
    int pollers;

    /** The collectives that must go on with no call from the program. */
    final List<Execution> collectives = new ArrayList<>();

    final List<MemoryWait> memoryWaits = new ArrayList<>();

    /** Whether a helper is retrying the backlog at short intervals. */
    boolean helperRetries;

    /** The sum of what all steps returned. */
    long workDone;

    private Interest interest = Interest.NONE;

    /** Only the program's wait for a request is {@code interruptible}, and only a request can be cancelled. */
    record Wait(Operation operation, boolean interruptible, boolean timed) {}

    /** Who makes progress between the program's calls. */
    enum Mode {
        ON_DEMAND,
        DEDICATED,
        /** Nobody. Helpers serve only threads that sleep in a wait. */
        NONE
    }

    Progress(Engine engine, Mode mode, Transport local, @Nullable Transport remote) {
        this.mode = mode;
        this.engine = engine;
        this.local = local;
        this.remote = remote;
    }

    /** Returns how many things it did. It may release the lock meanwhile, to run a reduction. */
    int step(Effort effort) {
        int work = local.poll(effort);
        if (remote != null) {
            work += remote.poll(effort);
        }
        if (engine.outbound.hasBacklog()) {
            work += engine.outbound.flush();
        }
        if (!memoryWaits.isEmpty()) {
            work += completeMemoryWaits();
        }
        if (!runnable.isEmpty()) {
            work += resumeCollectives();
        }
        if (services > 0) {
            work += resumeServices();
        }
        workDone += work;
        return work;
    }

    void schedule(Execution execution) {
        runnable.add(execution);
    }

    void addCollective(Execution execution) {
        execution.place = collectives.size();
        collectives.add(execution);
    }

    void removeCollective(Execution execution) {
        Execution last = collectives.removeLast();
        if (execution.place < collectives.size()) {
            last.place = execution.place;
            collectives.set(last.place, last);
        }
    }

    @SuppressWarnings("ReferenceEquality") // a store costs a write barrier
    void onPolled(Operation operation) {
        if (polled != operation) {
            polled = operation;
        }
    }

    /** Whether threads sleep, and none can wake before a peer acts. */
    boolean isAsleep() {
        for (Wait wait : sleepers.values()) {
            if (wait.timed() || wait.operation().isOver()) {
                return false;
            }
        }
        return !sleepers.isEmpty() && computing == 0 && !engine.inbound.hasOpenRendezvous();
    }

    private int resumeCollectives() {
        int work = 0;
        for (Execution next; (next = runnable.poll()) != null; work++) {
            next.resume();
        }
        return work;
    }

    private int resumeServices() {
        int work = 0;
        for (Service next; (next = dueServices.poll()) != null; work++) {
            next.resume();
        }
        return work;
    }

    private int completeMemoryWaits() {
        int completed = 0;
        for (int i = memoryWaits.size() - 1; i >= 0; i--) {
            if (memoryWaits.get(i).isDue()) {
                memoryWaits.remove(i).complete();
                completed++;
            }
        }
        return completed;
    }

    private boolean inRendezvous() {
        return engine.matcher.hasLargePosted() || engine.outbound.hasAnnounced() || engine.inbound.hasOpenRendezvous();
    }

    /** Whether nothing waits for a step but, perhaps, small receives. */
    boolean isAtRest() {
        return pollers == 0
                && (interest == Interest.NONE || interest == Interest.SMALL_RECEIVES)
                && engine.inbound.probes.isEmpty();
    }

    /** Without the lock, only a hint. */
    boolean watchesSmallReceives() {
        return interest == Interest.SMALL_RECEIVES;
    }

    /** Called by a thread that polls: no helper is needed now. */
    void attend() {
        Interest wanted = inRendezvous() ? Interest.POLLING : Interest.NONE;
        if (wanted != interest) {
            watch(wanted);
        }
    }

    boolean needsHelper() {
        return pollers == 0 && (mode == Mode.ON_DEMAND || (mode == Mode.NONE && !sleepers.isEmpty()));
    }

    /** Called by a thread that is about to stop making progress, so that a helper takes over if need be. */
    void handOver() {
        if (!needsHelper()) {
            if (pollers == 0 && mode == Mode.NONE && interest != Interest.NONE) {
                watch(Interest.NONE);
            }
            return;
        }
        if (!watchWhileAway()) {
            step(Effort.PASSING);
            if (pollers == 0 && !watchWhileAway()) {
                local.wake();
            }
        }
        if (!helperRetries && engine.outbound.hasBacklog()) {
            helperRetries = true;
            local.wake();
        }
    }

    /** Returns false if there is work to do first. */
    boolean watchWhileAway() {
        Interest wanted;
        if (!collectives.isEmpty() || !sleepers.isEmpty() || heldServices > 0) {
            wanted = Interest.ANYTHING;
        } else if (services > 0 || inRendezvous() || engine.outbound.hasBacklog()) {
            wanted = Interest.RENDEZVOUS;
        } else if (engine.matcher.hasPosted()) {
            wanted = Interest.SMALL_RECEIVES;
        } else if (interest == Interest.NONE) {
            return true;
        } else {
            wanted = Interest.NONE;
        }
        return watch(wanted)
                && runnable.isEmpty()
                && dueServices.isEmpty()
                && (memoryWaits.isEmpty() || completeMemoryWaits() == 0);
    }

    private boolean watch(Interest wanted) {
        interest = wanted;
        boolean quiet = local.watch(wanted);
        return (remote == null || remote.watch(wanted)) && quiet;
    }
}
