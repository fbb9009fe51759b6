package io.jmpi.core.engine;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.Status;
import io.jmpi.core.bootstrap.Bootstrap;
import io.jmpi.core.bootstrap.RankState;
import io.jmpi.core.memory.Addresses;
import io.jmpi.core.schedule.Hosts;
import io.jmpi.core.settings.CoreSettings;
import io.jmpi.core.settings.Settings;
import io.jmpi.core.shm.Host;
import io.jmpi.core.transport.Effort;
import io.jmpi.core.transport.Transport;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One rank's runtime. It owns the parts and their lock; its public methods take that lock. */
public final class Engine {
    static final long LONGEST_EAGER_BYTES = 1 << 30;

    /** Null unless the rank records a trace. */
    public final @Nullable Tracer tracer;

    /**
     * An error, such as an overflowing stack or a full heap, that cut jmpi's work short and so fails the rank. Whoever
     * catches one stores it here before anything else, since even a call may fail then.
     */
    public volatile @Nullable Error fatal;

    final EngineLock lock = new EngineLock(this);
    final Addresses addresses;
    final List<Transport> transports;
    final @Nullable Peer[] peers;
    final Matcher matcher;
    final Outbound outbound;
    final Inbound inbound;
    final Progress progress;
    final Waiter waiter;
    final @Nullable Checks checks;
    final ScratchPool scratch = new ScratchPool();
    final CallLogs callLogs = new CallLogs();
    final Notes notes = new Notes(this);
    /** The writes to files that are under way or have failed. */
    final Set<Errand> unsettledWrites = new LinkedHashSet<>();

    private final Settings settings;
    private final BitSet localPeers;
    private final long creditPerPeer;
    private final Context world;
    private final List<ProgressThread> helpers = new ArrayList<>();
    private final AtomicInteger lastContextId = new AtomicInteger();

    // Set before the helpers start, unless the ranks are threads, whose job watches them.
    private @Nullable Bootstrap launcher;

    private volatile @Nullable Thread mainThread;
    private volatile Set<Thread> otherRanks = Set.of();

    /** Made on first use, under this object's monitor. */
    private @Nullable Watch watch;

    // Made on first use, under the lock, so that start-up does not load them.
    private @Nullable CallComparison comparison;
    private @Nullable Departures departures;

    /** The thread that is in {@link #close}. */
    @Nullable
    Thread closer;

    /** Once set, no operation starts and no wait goes on. */
    private @Nullable Failure failure;

    /** The failure, if it is a mistake of the program's. */
    private volatile @Nullable Failure mistake;

    /** Whether a call has thrown the failure. If none has by the end, closing the session does. */
    private boolean failureThrown;

    private volatile @Nullable Failure unreported;

    /**
     * How a rank is connected.
     *
     * @param localPeers the ranks that {@code local} reaches, this one included; {@code remote} reaches the others
     */
    public record Wiring(
            int rank,
            int size,
            Transport local,
            BitSet localPeers,
            @Nullable Transport remote,
            Host host,
            Hosts hosts) {}

    public Engine(Wiring wiring, Settings settings) {
        this.settings = settings;
        Transport local = wiring.local();
        Transport remote = wiring.remote();
        addresses = new Addresses(wiring.host());
        localPeers = wiring.localPeers();
        transports = remote == null ? List.of(local) : List.of(local, remote);
        peers = new Peer[wiring.size()];
        creditPerPeer = settings.get(CoreSettings.UNEXPECTED_BUDGET) / wiring.size();
        matcher = new Matcher(transports.getLast().eagerLimit());
        outbound = new Outbound(this);
        inbound = new Inbound(this, matcher, outbound, creditPerPeer);
        String mode =
                settings.get(CoreSettings.PROGRESS).toUpperCase(Locale.ROOT).replace('-', '_');
        progress = new Progress(this, Progress.Mode.valueOf(mode), local, remote);
        waiter = new Waiter(this, lock, progress, wiring.host().isCrowded());
        checks = Checks.of(this, settings);
        tracer = settings.get(CoreSettings.TRACE).isEmpty() ? null : new Tracer();
        int[] everyone = new int[wiring.size()];
        for (int rank = 0; rank < everyone.length; rank++) {
            everyone[rank] = rank;
        }
        world = new Context(this, wiring.rank(), everyone, new int[everyone.length]);
        local.attach(inbound);
        if (remote != null) {
            remote.attach(inbound);
        }
        for (Transport transport : transports) {
            if (progress.mode != Progress.Mode.DEDICATED) {
                helpers.add(new Helper(
                        this, transport, wiring.host(), "jmpi-helper-" + wiring.rank() + "-" + helpers.size()));
            }
        }
        if (progress.mode == Progress.Mode.DEDICATED) {
            helpers.add(new Poller(this, "jmpi-poller-" + wiring.rank()));
        }
    }

    public void startHelpers() {
        for (ProgressThread helper : helpers) {
            helper.start();
        }
    }

    public Settings settings() {
        return settings;
    }

    public Context world() {
        return world;
    }

    /** An id for a new {@link Context}. Ids are not reused, so a late message cannot reach a later communicator. */
    public int newContextId() {
        return lastContextId.addAndGet(2);
    }

    public Arena newArena() {
        return new CommArena(this);
    }

    Peer peer(int rank) {
        Peer peer = peers[rank];
        if (peer == null) {
            peer = new Peer(rank, transportTo(rank), creditPerPeer);
            peers[rank] = peer;
        }
        return peer;
    }

    /** Whether jmpi may turn to the peer of its own accord, since it would notice if that had finished. */
    boolean mayApproach(int rank) {
        Peer peer = peers[rank];
        return transportTo(rank).alwaysSeesLeaving(rank)
                || (peer != null && (peer.framesReceived > 0 || peer.hasSentNote));
    }

    Transport transportTo(int rank) {
        return localPeers.get(rank) ? transports.getFirst() : transports.getLast();
    }

    /**
     * Ends a call that took the lock. It is called inside the {@code try}, and again by each handler, so that an error
     * in it is seen too: {@link #locked} has the pattern, which the paths of messages spell out to allocate nothing.
     */
    void exit() {
        if (failure == null) {
            try {
                if (fatal == null) {
                    progress.handOver();
                }
                if (fatal != null) {
                    failLocked(whyFailed());
                }
            } catch (RuntimeException e) {
                failLocked(new Failure(ErrorClass.OTHER, -1, "making progress failed: " + e, e));
            }
        }
        lock.unlock();
    }

    <T> T locked(Supplier<T> work) {
        lock.lock();
        try {
            T result = work.get();
            exit();
            return result;
        } catch (RuntimeException e) {
            exit();
            throw e;
        } catch (Error e) {
            fatal = e;
            exit();
            throw e;
        }
    }

    void runLocked(Runnable work) {
        var _ = locked(() -> {
            work.run();
            return work;
        });
    }

    public <T extends Operation> T start(T operation) {
        if (tracer != null && tracer.wants()) {
            return tracer.start(operation);
        }
        lock.lock();
        try {
            checkHealthy(operation);
            operation.begin();
            if (operation instanceof Receive receive && matcher.isLarge(receive) && receive.bytes() == 0) {
                DirectReceive.meetAnnouncement(this, receive);
            }
            exit();
        } catch (RuntimeException e) {
            exit();
            throw e;
        } catch (Error e) {
            fatal = e;
            exit();
            throw e;
        }
        return operation;
    }

    /** Starts the operation and waits for it, deferring interrupts. */
    public Status run(Operation operation) {
        if (tracer != null && tracer.wants()) {
            return tracer.run(operation);
        }
        lock.lock();
        try {
            runToEnd(operation);
            Status status = operation.status();
            exit();
            return status;
        } catch (RuntimeException e) {
            exit();
            throw e;
        } catch (Error e) {
            fatal = e;
            exit();
            throw e;
        }
    }

    /** The same under the lock. */
    void runToEnd(Operation operation) {
        checkHealthy(operation);
        operation.begin();
        if (!operation.isOver()) {
            waiter.await(operation, false, Waiter.FOREVER);
            if (operation.wasWithdrawn()) {
                operation.fail(Failure.sessionClosed()); // nothing else can cancel a blocking call
            }
        }
        operation.report();
    }

    /** Makes some progress, and tells whether the probe then finds its message. */
    public boolean tryProbe(Probe probe) {
        lock.lock();
        try {
            checkHealthy(probe);
            progress.step(Effort.HELPING);
            boolean found = probe.look();
            if (!found) {
                progress.onPolled(probe);
            }
            exit();
            return found;
        } catch (RuntimeException e) {
            exit();
            throw e;
        } catch (Error e) {
            fatal = e;
            exit();
            throw e;
        }
    }

    void await(Operation operation, boolean interruptible, long timeoutNanos) {
        lock.lock();
        try {
            if (!operation.isOver()) {
                checkHealthy(operation);
                waiter.await(operation, interruptible, timeoutNanos);
                if (timeoutNanos != Waiter.FOREVER) {
                    progress.onPolled(operation);
                }
            }
            exit();
        } catch (RuntimeException e) {
            exit();
            throw e;
        } catch (Error e) {
            fatal = e;
            exit();
            throw e;
        }
    }

    void progressOnce(Operation asking) {
        lock.lock();
        try {
            if (!asking.isOver()) {
                checkHealthy(asking);
                progress.onPolled(asking);
            }
            if (isHealthy()) {
                progress.step(Effort.HELPING);
            }
            exit();
        } catch (RuntimeException e) {
            exit();
            throw e;
        } catch (Error e) {
            fatal = e;
            exit();
            throw e;
        }
    }

    void cancel(Operation operation) {
        lock.lock();
        try {
            if (isHealthy() && !operation.isOver()) {
                operation.withdraw();
            }
            exit();
        } catch (RuntimeException e) {
            exit();
            throw e;
        } catch (Error e) {
            fatal = e;
            exit();
            throw e;
        }
    }

    /** Called by the progress threads about every 50 ms, without the lock. */
    void tick() {
        if (launcher != null) {
            watch().tick();
        }
    }

    /** Has the ticks report on this rank, whose program runs on the calling thread. Before {@link #startHelpers}. */
    public void reportTo(Bootstrap bootstrap) {
        launcher = bootstrap;
        mainThread = Thread.currentThread();
    }

    /** For a rank that is a thread, before that starts. {@code job} has the ranks' threads and the one that runs them. */
    public void runsOn(Thread main, Set<Thread> job) {
        otherRanks = job;
        mainThread = main;
    }

    /** Whether no launcher sees all ranks, so that they must find a deadlock themselves. */
    boolean isUnwatched() {
        return launcher != null && watch().isAlone();
    }

    /** Whether each call in the last seconds has found the rank in the same wait. */
    public boolean isStalled() {
        return watch().isStalled();
    }

    public RankState state() {
        return watch().state();
    }

    /** Once the rank's program has its thread. */
    synchronized Watch watch() {
        if (watch == null) {
            Thread main = Objects.requireNonNull(mainThread);
            watch = new Watch(this, main, otherRanks, launcher == null ? null : launcher.statusLine());
        }
        return watch;
    }

    CallComparison comparison() {
        if (comparison == null) {
            comparison = new CallComparison(this);
        }
        return comparison;
    }

    Departures departures() {
        if (departures == null) {
            departures = new Departures(this);
        }
        return departures;
    }

    boolean isHealthy() {
        return failure == null && fatal == null;
    }

    void checkHealthy(Operation asking) {
        if (!isHealthy()) {
            failureThrown = true;
            throw asking.exception(whyFailed());
        }
    }

    private Failure whyFailed() {
        if (failure != null) {
            return failure;
        }
        String who = "an earlier call";
        for (ProgressThread helper : helpers) {
            who = helper.failed ? "the progress thread" : who;
        }
        Error cause = fatal;
        ErrorClass errorClass = cause instanceof OutOfMemoryError ? ErrorClass.NO_MEM : ErrorClass.OTHER;
        return new Failure(errorClass, -1, who + " failed: " + cause, cause);
    }

    /**
     * Under the lock. Fails the rank for good, because peers may have gone on with wrong data: closing the session throws
     * it too, so a program cannot catch it and end as if all were well. Returns the rank's first failure.
     */
    Failure failForMistake(Failure why) {
        if (isHealthy()) {
            mistake = why;
            failLocked(why);
        }
        return whyFailed();
    }

    /** One poll may bring both a mistake and the failures that follow from it. From any thread. */
    Failure causeOf(Failure later) {
        Failure first = mistake;
        return first == null ? later : first;
    }

    /** For a session that has closed. */
    public void throwWhatIsLeft() {
        Failure why = mistake != null ? mistake : unreported;
        if (why != null) {
            throw new MpiException(why.errorClass(), "close", world.rank(), -1, why.detail(), why.cause());
        }
    }

    /** For a session that is closing, once the program's last callback has run. */
    public void settleWrites() {
        if (!unsettledWrites.isEmpty()) {
            Errand.settleWrites(this, null);
        }
    }

    void onProtocolError(int peer, String what) {
        failLocked(new Failure(ErrorClass.OTHER, -1, "rank " + peer + " of the world sent " + what));
    }

    /** Ends all present and future calls with an exception. */
    public void abort(String reason) {
        runLocked(() -> failLocked(new Failure(ErrorClass.PROC_ABORTED, -1, reason)));
    }

    void failLocked(Failure why) {
        if (failure == null) {
            outbound.revokeExposures();
            for (Transport transport : transports) {
                transport.revokePulls();
            }
            releaseRevoked();
            for (Thread sleeper : progress.sleepers.keySet()) {
                LockSupport.unpark(sleeper);
            }
            failure = why; // last, so that the rest is tried again if an error cuts it short
        }
    }

    /** A peer on this host discards what it reads after the revocation. A network may read on until it is closed. */
    private void releaseRevoked() {
        for (Receive receive : inbound.pulling) {
            receive.releaseLease();
        }
        for (Send send : outbound.announcedSends()) {
            if (localPeers.get(send.peer)) {
                send.releaseLease();
            }
        }
    }

    public Map<String, Long> counters() {
        return locked(this::countersLocked);
    }

    private Map<String, Long> countersLocked() {
        Map<String, Long> counters = new TreeMap<>();
        for (Transport transport : transports) {
            transport.addCounters(counters);
        }
        counters.put("handshakes", outbound.announcements());
        return Collections.unmodifiableMap(counters);
    }

    /** Leaves the job, and tells whether that went in good order. Call it once. */
    public boolean close() {
        boolean orderly;
        lock.lock();
        closer = Thread.currentThread();
        progress.pollers++; // for good: the helpers have no more part to play
        try {
            if (isHealthy() && checks != null) {
                checks.atClose();
            }
            if (isHealthy()) {
                Leaving.leave(this);
            }
            orderly = isHealthy();
            unreported = orderly || failureThrown ? null : whyFailed();
        } finally {
            failLocked(fatal == null ? Failure.sessionClosed() : whyFailed());
            lock.unlock();
        }
        for (ProgressThread helper : helpers) {
            helper.finish();
        }
        for (Transport transport : transports) {
            transport.close();
        }
        addresses.releaseAll();
        return orderly;
    }
}
