package io.jmpi.core.progress;

import io.jmpi.core.protocol.Operation;
import io.jmpi.core.protocol.Protocol;
import io.jmpi.core.transport.Effort;
import io.jmpi.core.transport.Interest;
import io.jmpi.core.transport.Transport;
import io.jmpi.spi.Failure;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The one bounded step that moves everything along, and the rule for who runs it: a caller that polls, or else the
 * helper threads, which the transports wake for what this rank has an interest in. All under the engine's lock.
 */
public final class Progress {
    /** Hand-overs with no urgent frame, after which a rank leaves its helper watching for them. */
    private static final int CALM_HAND_OVERS = 1024;

    /** Together about as long as waking the helper takes. */
    private static final int LINGERING_POLLS = 3;

    public final Mode mode;

    /**
     * Whether the rank only exchanges eager messages inside its host, and the helper watches for all that it must. Then,
     * until the protocol is {@link Protocol#stirred}, a call has nothing to hand over, and a wait has one transport to poll.
     */
    boolean settled;

    /** Whether all peers are across the network, so that a waiting step may spin there. */
    final boolean idlesOnNetwork;

    /** How many things may end a wait though no rank of the job acts: calls to other jobs, and verdicts on lost ranks. */
    public int outsideWaits;

    /** How many threads have let go of the lock to compute. */
    int computing;

    /** How many threads are in a wait and awake. */
    int pollers;

    /** Whether a helper is retrying the backlog at short intervals. */
    boolean helperRetries;

    /** The sum of what all steps returned. */
    long workDone;

    final List<MemoryWait> memoryWaits = new ArrayList<>();

    private final Protocol protocol;
    private final Transport local;

    /** The first network, if there is one. */
    private @Nullable Transport remote;

    /** The one to other jobs, if the job has a network of its own too. */
    private @Nullable Transport bridge;

    /** What must go on with no call from the program. */
    private final List<Stepwise> running = new ArrayList<>();

    // Those of them that can, and those that wait for a thread to compute.
    private final ArrayDeque<Stepwise> runnable = new ArrayDeque<>();
    private final ArrayDeque<Stepwise> computations = new ArrayDeque<>();

    private final Map<Thread, Sleeper> sleepers = new HashMap<>();

    // Counts of the collections above, since the path of a message asks whether they are empty.
    private int runningCount;
    private int computationCount;
    private int sleeperCount;

    /** How many of the running need every frame. */
    private int attentive;

    /** How many of them only stand by. Over a network none counts, since small receives are not always watched there. */
    private int standingBy;

    /** Whether a step may have more to do than to poll the local transport and send. */
    private boolean hasChores;

    /** Counts up to {@link #CALM_HAND_OVERS}. Where urgent frames are common, each would wake the helper in vain. */
    private int calm = CALM_HAND_OVERS;

    private long sleeps;
    private long memoryWaitsEnded;
    private @Nullable Operation polled;
    private Interest interest = Interest.NONE;

    /** The frames that had been sent when small receives were last watched, or -1 if there has been a poll since. */
    private long watchedAt = -1;

    /** Who makes progress between the program's calls. */
    public enum Mode {
        ON_DEMAND,
        DEDICATED,
        /** Nobody. Helpers serve only threads that sleep in a wait. */
        NONE
    }

    /**
     * A thread that is parked in a wait. Running this wakes it.
     *
     * @param interruptible true only for the program's wait for a request, and only a request can be cancelled
     */
    public record Sleeper(Thread thread, Operation operation, boolean interruptible, boolean timed, Scheduler scheduler)
            implements Runnable {
        @Override
        public void run() {
            scheduler.unpark(thread);
        }
    }

    Progress(Protocol protocol, List<Transport> transports, Mode mode) {
        this.protocol = protocol;
        this.mode = mode;
        local = transports.getFirst();
        remote = transports.size() > 1 ? transports.getLast() : null;
        hasChores = remote != null;
        int neighbours = 0;
        for (int peer = 0; peer < protocol.peerCount(); peer++) {
            neighbours += peer != protocol.rank && protocol.routeTo(peer).equals(local) ? 1 : 0;
        }
        idlesOnNetwork = remote != null && neighbours == 0;
    }

    void addNetwork(Transport network) {
        if (remote == null) {
            remote = network;
        } else {
            bridge = network;
        }
        hasChores = true;
        settled = false;
        watchedAt = -1;
        interest = Interest.ANYTHING; // so that the next hand-over or wait tells all transports anew
    }

    /** Returns how many things it did. It never lets go of the lock. */
    public int step(Effort effort) {
        watchedAt = -1;
        int work = local.poll(effort);
        if (remote != null) {
            work += remote.poll(effort == Effort.WAITING && idlesOnNetwork && work == 0 ? Effort.IDLING : effort);
            work += bridge == null ? 0 : bridge.poll(effort);
        }
        work += protocol.flush();
        if (hasChores) {
            work += doChores();
        }
        workDone += work;
        return work;
    }

    /** For a rank that is settled: polls until the operation is over, or nothing has come for some microseconds. */
    boolean pollWhileSettled(Operation operation, int spinNanos) {
        if (settled && protocol.inbound.tryComplete(operation, spinNanos)) {
            return true;
        }
        return pollOn(operation, spinNanos > 0 ? Effort.IDLING : Effort.WAITING);
    }

    private boolean pollOn(Operation operation, Effort effort) {
        while (settled && !protocol.stirred && local.poll(effort) > 0) {
            if (operation.isOver()) {
                return true;
            }
        }
        return false;
    }

    /** Whether the local transport can tell when a step may find work. */
    boolean canLinger() {
        return remote == null
                && runnable.isEmpty()
                && !protocol.hasBacklog()
                && local.canLinger()
                && (memoryWaits.isEmpty()
                        || (memoryWaits.size() == 1 && memoryWaits.getFirst().watchedAddress() != 0));
    }

    private int doChores() {
        int work = completeMemoryWaits();
        for (Stepwise next; (next = runnable.poll()) != null; work++) {
            resume(next);
        }
        hasChores = remote != null || !memoryWaits.isEmpty();
        return work;
    }

    /**
     * For a long receive that has just been posted. Its sender often starts at the same moment, and an announcement that
     * is met here need not wake the helper, which would interrupt the program for much longer.
     */
    void lingerFor(int source) {
        boolean atRest = pollers == 0 && (interest == Interest.NONE || interest == Interest.SMALL_RECEIVES);
        if (atRest && protocol.routeTo(source).equals(local) && !protocol.isMoving()) {
            watchedAt = -1;
            int work = 0;
            for (int polls = 0; polls < LINGERING_POLLS && work == 0; polls++) {
                work = local.poll(Effort.IDLING);
            }
            workDone += work;
        }
    }

    void launch(Stepwise operation) {
        settled = false;
        operation.place = runningCount++;
        running.add(operation);
        resume(operation);
    }

    void schedule(Stepwise operation) {
        runnable.add(operation);
        settled = false;
        hasChores = true;
    }

    void resume(Stepwise operation) {
        Operation blocker = operation.advance();
        boolean needs = blocker != null && operation.needsEveryFrame();
        attentive += (needs ? 1 : 0) - (operation.attentive ? 1 : 0);
        operation.attentive = needs;
        boolean standsBy = blocker != null && remote == null && operation.standsBy();
        standingBy += (standsBy ? 1 : 0) - (operation.standingBy ? 1 : 0);
        operation.standingBy = standsBy;
        if (blocker == null) {
            Stepwise last = running.remove(--runningCount);
            if (operation.place < runningCount) {
                last.place = operation.place;
                running.set(last.place, last);
            }
            operation.complete();
        } else if (blocker.equals(operation)) {
            computations.add(operation);
            computationCount++;
        } else {
            assert !blocker.isOver();
            blocker.attachTo(operation);
        }
    }

    boolean hasComputations() {
        return computationCount > 0;
    }

    @Nullable
    Stepwise nextComputation() {
        Stepwise next = computations.poll();
        computationCount = computations.size();
        return next;
    }

    void watchMemory(MemoryWait wait) {
        memoryWaits.add(wait);
        settled = false;
        hasChores = true;
    }

    private int completeMemoryWaits() {
        int completed = 0;
        for (int i = memoryWaits.size() - 1; i >= 0; i--) {
            MemoryWait wait = memoryWaits.get(i);
            boolean due = wait.isDue();
            Failure why = due || protocol.damage.count == 0 ? null : wait.whyBarred();
            if (due || why != null) {
                wait.fail(why);
                memoryWaits.remove(i).complete();
                completed++;
            }
        }
        memoryWaitsEnded += completed;
        return completed;
    }

    void addSleeper(Sleeper sleeper) {
        sleepers.put(sleeper.thread(), sleeper);
        sleeperCount = sleepers.size();
        sleeps++;
    }

    void removeSleeper(Sleeper sleeper) {
        sleepers.remove(sleeper.thread());
        sleeperCount = sleepers.size();
    }

    /** Called by a thread that polls: no helper is needed now. */
    void attend() {
        settled = false;
        Interest wanted = protocol.isInRendezvous() ? Interest.POLLING : Interest.NONE;
        calm = wanted == Interest.POLLING ? 0 : calm;
        if (wanted != interest) {
            watch(wanted);
        }
    }

    boolean needsHelper() {
        return pollers == 0 && (mode == Mode.ON_DEMAND || (mode == Mode.NONE && sleeperCount > 0));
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
            if (!watchWhileAway()) {
                local.wake();
            }
        }
        if (!helperRetries && protocol.hasBacklog()) {
            helperRetries = true;
            local.wake();
        }
    }

    /** Returns false if there is work to do first. */
    boolean watchWhileAway() {
        settled = false;
        protocol.stirred = false;
        Interest wanted;
        if (attentive > 0 || sleeperCount > 0) {
            wanted = Interest.ANYTHING;
        } else if (runningCount > standingBy
                || !runnable.isEmpty()
                || protocol.isInRendezvous()
                || protocol.hasBacklog()) {
            wanted = Interest.RENDEZVOUS;
            calm = 0;
        } else if (calm == CALM_HAND_OVERS && maySettle()) {
            settled = watch(Interest.SMALL_RECEIVES);
            return settled;
        } else if (protocol.hasPosted()) {
            calm += calm < CALM_HAND_OVERS ? 1 : 0;
            long sent = remote == null ? 0 : protocol.framesSent(); // a send changes nothing inside the host
            if (interest == Interest.SMALL_RECEIVES && watchedAt == sent) {
                return true;
            }
            boolean quiet = watch(Interest.SMALL_RECEIVES);
            watchedAt = quiet ? sent : -1;
            return quiet;
        } else {
            calm += calm < CALM_HAND_OVERS ? 1 : 0;
            boolean quiet = interest == Interest.NONE || watch(Interest.NONE);
            settled = quiet && maySettle();
            return quiet;
        }
        return watch(wanted) && runnable.isEmpty() && computationCount == 0 && completeMemoryWaits() == 0;
    }

    private boolean maySettle() {
        return remote == null && mode == Mode.ON_DEMAND && !protocol.isStopped();
    }

    private boolean watch(Interest wanted) {
        interest = wanted;
        protocol.expectsReceives = wanted == Interest.SMALL_RECEIVES;
        boolean quiet = local.watch(wanted);
        calm = quiet || wanted != Interest.SMALL_RECEIVES ? calm : 0;
        quiet &= bridge == null || bridge.watch(wanted);
        return (remote == null || remote.watch(wanted)) && quiet;
    }

    /** Notes what the program has tested, or waited for with a time limit. */
    @SuppressWarnings("ReferenceEquality") // a store costs a write barrier
    public void onPolled(Operation operation) {
        if (polled != operation) {
            polled = operation;
        }
    }

    // The rest tells those who watch the rank what it is doing.

    /** The last operation of {@link #onPolled}, if there has been one since this was last called. */
    public @Nullable Operation takePolled() {
        Operation last = polled;
        polled = null;
        return last;
    }

    /** Whether the program has been in a wait or a test since {@link #takePolled}. */
    public boolean isAttended() {
        return pollers > 0 || wasPolled() || hasSleepers();
    }

    public boolean wasPolled() {
        return polled != null;
    }

    public boolean hasSleepers() {
        return sleeperCount > 0;
    }

    public boolean hasPollers() {
        return pollers > 0;
    }

    public Collection<Sleeper> sleepers() {
        return Collections.unmodifiableCollection(sleepers.values());
    }

    public boolean isSleeping(Thread thread) {
        return sleepers.containsKey(thread);
    }

    /** How often a thread has gone to sleep. */
    public long sleeps() {
        return sleeps;
    }

    /** Calls on a board go on with no frame, so this shows that they do. */
    public long memoryWaitsEnded() {
        return memoryWaitsEnded;
    }

    /** Whether threads sleep, and none can wake before a peer acts. */
    public boolean isAsleep() {
        for (Sleeper sleeper : sleepers.values()) {
            if (sleeper.timed() || sleeper.operation().isOver()) {
                return false;
            }
        }
        return sleeperCount > 0
                && outsideWaits == 0
                && computing == 0
                && computationCount == 0
                && !protocol.isFetching();
    }

    public List<Stepwise> running() {
        return Collections.unmodifiableList(running);
    }

    /** The operations that deal with a peer themselves, and are not over: messages' ends, probes, and waits on memory. */
    public List<Operation> pendingParts() {
        List<Operation> all = new ArrayList<>(memoryWaits);
        protocol.inventory.addPending(all);
        return all;
    }
}
