package io.jmpi.core.engine;

import io.jmpi.ErrorClass;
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
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** One rank's runtime. It owns the parts and their lock; its public methods take that lock. */
public final class Engine {
    static final long LONGEST_EAGER_BYTES = 1 << 30;

    /** Null unless the rank records a trace. */
    public final @Nullable Tracer tracer;

    final EngineLock lock = new EngineLock();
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

    private final Settings settings;
    private final BitSet localPeers;
    private final long creditPerPeer;
    private final Context world;
    private final List<ProgressThread> helpers = new ArrayList<>();
    private final AtomicInteger lastContextId = new AtomicInteger();

    private final @Nullable CountingSink fabricSink;

    // Set before the helpers start, unless the ranks are threads, whose job watches them.
    private @Nullable Bootstrap launcher;
    private @Nullable Thread mainThread;

    /** Made on first use, under this object's monitor. */
    private @Nullable Watch watch;

    /** The thread that is in {@link #close}. */
    @Nullable
    Thread closer;

    /** Once set, no operation starts and no wait goes on. */
    private @Nullable Failure failure;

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
        if (remote == null) {
            fabricSink = null;
        } else {
            fabricSink = new CountingSink(inbound);
            remote.attach(fabricSink);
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

    Transport transportTo(int rank) {
        return localPeers.get(rank) ? transports.getFirst() : transports.getLast();
    }

    /** Ends a call that took the lock. */
    void exit() {
        try {
            if (failure == null) {
                progress.handOver();
            }
        } finally {
            lock.unlock();
        }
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
        } finally {
            exit();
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
            runLocked(operation);
        } finally {
            exit();
        }
        return operation.status();
    }

    void runLocked(Operation operation) {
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
            return probe.look();
        } finally {
            exit();
        }
    }

    void awaitInterruptibly(Operation operation, long timeoutNanos) {
        lock.lock();
        try {
            if (!operation.isOver()) {
                checkHealthy(operation);
                waiter.await(operation, true, timeoutNanos);
            }
        } finally {
            exit();
        }
    }

    void progressOnce(Operation asking) {
        lock.lock();
        try {
            if (!asking.isOver()) {
                checkHealthy(asking);
            }
            if (failure == null) {
                progress.step(Effort.HELPING);
            }
        } finally {
            exit();
        }
    }

    void cancel(Operation operation) {
        lock.lock();
        try {
            if (failure == null && !operation.isOver()) {
                operation.withdraw();
            }
        } finally {
            exit();
        }
    }

    /** Called by the progress threads about every 50 ms, without the lock. */
    void tick() {
        if (mainThread != null) {
            watch(mainThread).tick();
        }
    }

    /** Has the ticks report on this rank, whose program runs on the calling thread. Before {@link #startHelpers}. */
    public void reportTo(Bootstrap bootstrap) {
        launcher = bootstrap;
        mainThread = Thread.currentThread();
    }

    /** Whether each call in the last seconds has found the rank, whose program runs on that thread, in the same wait. */
    public boolean isStalled(Thread main) {
        return watch(main).isStalled();
    }

    public RankState state(Thread main) {
        return watch(main).state();
    }

    private synchronized Watch watch(Thread main) {
        if (watch == null) {
            watch = new Watch(this, main, launcher == null ? null : launcher.statusLine());
        }
        return watch;
    }

    long fabricFramesReceived() {
        return fabricSink == null ? 0 : fabricSink.frames;
    }

    boolean isHealthy() {
        return failure == null;
    }

    void checkHealthy(Operation asking) {
        if (failure != null) {
            throw asking.exception(failure);
        }
    }

    void onProtocolError(int peer, String what) {
        failLocked(new Failure(ErrorClass.OTHER, -1, "rank " + peer + " of the world sent " + what));
    }

    /** Ends all present and future calls with an exception. */
    public void abort(String reason) {
        fail(new Failure(ErrorClass.PROC_ABORTED, -1, reason));
    }

    void fail(Failure why) {
        lock.lock();
        try {
            failLocked(why);
        } finally {
            lock.unlock();
        }
    }

    void failLocked(Failure why) {
        if (failure == null) {
            failure = why;
            outbound.revokeExposures();
            for (Transport transport : transports) {
                transport.revokePulls();
            }
            releaseRevoked();
            for (Thread sleeper : progress.sleepers.keySet()) {
                LockSupport.unpark(sleeper);
            }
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
        lock.lock();
        try {
            return countersLocked();
        } finally {
            lock.unlock();
        }
    }

    Map<String, Long> countersLocked() {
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
            if (failure == null && checks != null) {
                checks.atClose();
            }
            if (failure == null) {
                Departures.leave(this);
            }
            orderly = failure == null;
        } finally {
            failLocked(Failure.sessionClosed());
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
