package io.jmpi.core.progress;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.memory.Addresses;
import io.jmpi.core.protocol.Operation;
import io.jmpi.core.protocol.Protocol;
import io.jmpi.core.transport.Effort;
import io.jmpi.core.transport.Transport;
import io.jmpi.spi.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One rank's {@link Protocol}, made safe for threads and kept moving. This class alone takes the lock that guards the protocol,
 * {@link Progress} and every unfinished operation. Its public methods take it, unless they say "under the lock".
 *
 * <p>An error can strike at any call, and leave that state half changed. So each section stores it in {@link Health#fatal}
 * with no further call, and calls {@link #exit} inside its {@code try} as well as in its handlers. {@link #locked} has the
 * pattern. The sections of a message spell it out, since a lambda would be allocated, and linked at the first message.
 */
public final class Engine implements Protocol.Listener {
    public static final long FOREVER = Long.MAX_VALUE;

    /** Enough to read through a full ring. */
    private static final int STEPS_FOR_CREDIT = 10;

    private static final int SPIN_NANOS = 5_000;

    /** Where that holds up nobody. A cold peer is often this late, and the full wait would then have to be compiled too. */
    private static final int LONE_SPIN_NANOS = 50_000;

    private static final int LINGER_NANOS = 2_000_000;

    public final Health health = new Health();
    public final Protocol protocol;
    public final Progress progress;
    public final Scheduler scheduler;

    /** The one inside the host, the network if there is one, and then the bridge to other jobs. It grows under the lock. */
    public final List<Transport> transports;

    private final EngineLock lock;
    private final Waiter waiter;
    private final int loneSpinNanos;
    private final Addresses addresses;
    private final List<ProgressThread> helpers = new ArrayList<>();

    private @Nullable Thread closer;

    /** The parameters are those of {@link Protocol}. */
    public Engine(
            int rank,
            List<Transport> transports,
            Transport[] routes,
            long budget,
            Addresses addresses,
            Progress.Mode mode,
            Scheduler scheduler) {
        this.transports = new CopyOnWriteArrayList<>(transports);
        this.addresses = addresses;
        this.scheduler = scheduler;
        lock = new EngineLock(health, scheduler);
        protocol = new Protocol(rank, this.transports, routes, budget, addresses, this);
        progress = new Progress(protocol, transports, mode);
        waiter = new Waiter(this);
        loneSpinNanos = scheduler.isThrottled() ? SPIN_NANOS : LONE_SPIN_NANOS;
    }

    /** One of the helpers runs the {@code tick} about every 50 ms, without the lock. */
    public void startHelpers(Runnable tick) {
        if (progress.mode == Progress.Mode.DEDICATED) {
            helpers.add(new Poller(this, tick));
        } else {
            for (Transport transport : transports) {
                helpers.add(new Helper(this, transport, helpers.size(), tick));
            }
            // A first turn loads classes. Left to the first tick, that could meet a full heap, which would fail the
            // rank.
            takeTurn(helpers.getFirst(), true);
        }
        for (ProgressThread helper : helpers) {
            scheduler.start(helper);
        }
    }

    /** Under the lock, once: adds the transport to other jobs, which it then owns. */
    public void addBridge(Transport bridge) {
        transports.add(bridge);
        bridge.attach(protocol.inbound);
        progress.addNetwork(bridge);
        if (progress.mode != Progress.Mode.DEDICATED) {
            helpers.add(new Helper(this, bridge, helpers.size(), () -> {}));
            scheduler.start(helpers.getLast());
        }
    }

    public <T> T locked(Supplier<T> work) {
        lock.lock();
        try {
            T result = work.get();
            exit();
            return result;
        } catch (RuntimeException e) {
            exit();
            throw e;
        } catch (Error e) {
            health.fatal = e;
            exit();
            throw e;
        }
    }

    /** It links no lambda, since an idle tick calls it: see {@link ProgressThread#tick}. */
    public void runLocked(Runnable work) {
        var _ = locked(new Supplier<Runnable>() {
            @Override
            public Runnable get() {
                work.run();
                return work;
            }
        });
    }

    /** Sends a message as one frame, with no operation, or returns false having sent nothing. */
    public boolean trySend(int peer, long envelope, long signature, Object base, long offset, long bytes) {
        lock.lock();
        try {
            boolean sent = health.failure == null
                    && health.fatal == null
                    && (protocol.outbound.trySendWhole(peer, envelope, signature, base, offset, bytes)
                            || (collectCredit(peer, bytes)
                                    && protocol.outbound.trySendWhole(peer, envelope, signature, base, offset, bytes)));
            exit();
            return sent;
        } catch (RuntimeException e) {
            exit();
            throw e;
        } catch (Error e) {
            health.fatal = e;
            exit();
            throw e;
        }
    }

    /** A rank that only sends never polls, so the credit that it lacks may be waiting to be read. Returns whether it was. */
    private boolean collectCredit(int peer, long bytes) {
        int steps = 0;
        while (steps < STEPS_FOR_CREDIT && protocol.lacksCredit(peer, bytes) && progress.step(Effort.PASSING) > 0) {
            steps++;
        }
        return steps > 0 && health.isSound();
    }

    /** Receives a message that is about to come as one frame, with no operation. Returns its length, or -1 having done nothing. */
    public long tryReceive(int peer, long envelope, int type, Object base, long offset, long room) {
        lock.lock();
        try {
            long bytes = progress.settled && health.fatal == null
                    ? protocol.inbound.tryReceiveWhole(peer, envelope, type, base, offset, room, spinNanos())
                    : -1;
            exit();
            return bytes;
        } catch (RuntimeException e) {
            exit();
            throw e;
        } catch (Error e) {
            health.fatal = e;
            exit();
            throw e;
        }
    }

    public void start(Operation operation) {
        lock.lock();
        try {
            health.require(operation);
            operation.begin();
            if (!progress.settled || protocol.stirred) {
                afterStart(operation);
            }
            exit();
        } catch (RuntimeException e) {
            exit();
            throw e;
        } catch (Error e) {
            health.fatal = e;
            exit();
            throw e;
        }
    }

    private void afterStart(Operation operation) {
        if (progress.hasComputations()) {
            compute();
        } else if (protocol.awaitsAnnouncement(operation) && !waiter.crowded) {
            progress.lingerFor(operation.awaitedPeer());
        }
    }

    /** Starts the operation, and returns when it is over. It defers interrupts. */
    public void run(Operation operation) {
        await(operation, true, false, FOREVER);
    }

    /** Returns when the operation is over, well or badly, or when the time is up. */
    public void await(Operation operation, boolean interruptible, long timeoutNanos) {
        await(operation, false, interruptible, timeoutNanos);
    }

    private void await(Operation operation, boolean begin, boolean interruptible, long timeoutNanos) {
        lock.lock();
        try {
            if (begin) {
                health.require(operation);
                operation.begin();
            }
            if (!operation.isOver()
                    && !(timeoutNanos == FOREVER && progress.pollWhileSettled(operation, spinNanos()))) {
                waiter.await(operation, interruptible, timeoutNanos);
            }
            exit();
        } catch (RuntimeException e) {
            exit();
            throw e;
        } catch (Error e) {
            health.fatal = e;
            exit();
            throw e;
        }
    }

    /** As {@link #run}, but all the steps run on this thread. */
    public void drive(Stepwise operation) {
        lock.lock();
        try {
            health.require(operation);
            operation.rewind();
            for (Operation blocker; (blocker = operation.advance()) != null; health.require(operation)) {
                if (blocker.equals(operation)) {
                    computeUnlocked(operation);
                } else {
                    waiter.await(blocker, false, FOREVER);
                }
            }
            operation.complete();
            if (operation.failure() != null) {
                health.require(operation);
            }
            exit();
        } catch (RuntimeException e) {
            exit();
            throw e;
        } catch (Error e) {
            health.fatal = e;
            exit();
            throw e;
        }
    }

    /** Makes some progress, for a program that tests the operation. */
    public void poll(Operation asking) {
        runLocked(() -> pollLocked(asking));
    }

    /** The same under the lock, which it may let go of. */
    public void pollLocked(Operation asking) {
        if (!asking.isOver()) {
            health.require(asking);
            progress.onPolled(asking);
        }
        if (health.isSound()) {
            advance(Effort.HELPING);
        }
    }

    public void cancel(Operation operation) {
        runLocked(() -> {
            if (health.isSound() && !operation.isOver()) {
                operation.withdraw();
            }
        });
    }

    /** Ends a section: a helper takes over if need be. */
    private void exit() {
        assert lock.isHeld() || health.fatal != null;
        if (!progress.settled || protocol.stirred || health.fatal != null) {
            handOver();
        }
        lock.unlock();
    }

    private void handOver() {
        if (health.failure == null) {
            try {
                if (health.fatal == null) {
                    progress.handOver();
                }
                if (health.fatal != null) {
                    fail(health.why());
                }
            } catch (RuntimeException e) {
                fail(new Failure(ErrorClass.OTHER, -1, "making progress failed: " + e, e));
            }
        }
    }

    /** Under the lock: one step, and then, without the lock, the computations that it has called for. */
    int advance(Effort effort) {
        int work = progress.step(effort);
        return progress.hasComputations() ? work + compute() : work;
    }

    private int compute() {
        int done = 0;
        for (Stepwise next; health.isSound() && (next = progress.nextComputation()) != null; done++) {
            computeUnlocked(next);
            if (health.isSound()) {
                progress.resume(next);
            }
        }
        progress.workDone += done;
        return done;
    }

    private void computeUnlocked(Stepwise operation) {
        progress.computing++;
        lock.unlock();
        try {
            operation.compute();
        } finally {
            lock.lock();
            progress.computing--;
        }
    }

    boolean isLockWanted() {
        return lock.isWanted();
    }

    /** Under the lock: lets other threads have it, and the core. */
    void yieldUnlocked() {
        lock.unlock();
        scheduler.yieldCore();
        lock.lockAfterOthers();
    }

    /** The same until the local transport has work: see {@link Transport#linger}. */
    boolean lingerUnlocked(int spinNanos, int nanos) {
        MemoryWait wait = progress.memoryWaits.isEmpty() ? null : progress.memoryWaits.getFirst();
        long watched = wait == null ? 0 : wait.watchedAddress();
        long seen = wait == null ? 0 : wait.watchedValue();
        lock.unlock();
        try {
            return transports.getFirst().linger(watched, seen, spinNanos, nanos);
        } finally {
            lock.lock();
        }
    }

    /** Under the lock, which it lets go of meanwhile. */
    void parkUnlocked(Object blocker, long nanos) {
        lock.unlock();
        try {
            scheduler.park(blocker, nanos);
        } finally {
            lock.lock();
        }
    }

    /**
     * Under the lock, for a rank that is closing and waits for what no operation stands for: makes progress, or else naps
     * without the lock. Returns whether it made progress.
     */
    public boolean advanceOrNap(long nanos) {
        if (advance(Effort.WAITING) > 0) {
            return true;
        }
        boolean interrupted = Thread.interrupted();
        parkUnlocked(this, nanos);
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return false;
    }

    /** A helper's section, which hands nothing over. If it would not {@code wait} for the lock, it may return 0 at once. */
    long takeTurn(ProgressThread helper, boolean wait) {
        if (wait) {
            lock.lock();
        } else if (!lock.tryLock()) {
            return 0;
        }
        try {
            return helper.turn();
        } catch (Error e) {
            health.helperFailed = true;
            health.fatal = e;
            throw e;
        } finally {
            lock.unlock();
        }
    }

    /** For a helper that has met an error. Returns false if there is no memory yet with which to fail the rank. */
    boolean tryFailForError() {
        lock.lock();
        try {
            exit();
            return true;
        } catch (Error e) {
            lock.unlock();
            return false;
        }
    }

    /** How long a thread may spin for one peer, while nothing else of this rank moves. Only a hint, so it needs no lock. */
    public int spinNanos() {
        return waiter.crowded ? 0 : progress.settled && !lock.shared ? loneSpinNanos : SPIN_NANOS;
    }

    /** How long it may then go on waiting outside the engine, if it looks for frames meanwhile. Only a hint, too. */
    public int lingerNanos() {
        return progress.settled && !Thread.currentThread().isVirtual() ? LINGER_NANOS : 0;
    }

    @Override
    public void onPeerLost(int peer, Failure why) {
        fail(why);
    }

    @Override
    public void onViolation(Failure why) {
        fail(why);
    }

    /** Throws the failure of an operation that is over, if it has one. */
    public void report(Operation over) {
        Failure why = over.failure();
        if (why != null) {
            throw exceptionOf(over, why);
        }
    }

    /** If it has failed with its rank, closing the session need not throw that again. */
    public MpiException exceptionOf(Operation failed, Failure why) {
        if (why.errorClass() == ErrorClass.PROC_ABORTED) {
            runLocked(() -> health.onThrown(why));
        }
        return failed.exception(health.causeOf(why));
    }

    /** Ends all present and future calls with an exception. */
    public void abort(String reason) {
        runLocked(() -> fail(new Failure(ErrorClass.PROC_ABORTED, -1, reason)));
    }

    /** The same under the lock. The first failure stays. */
    public void fail(Failure why) {
        if (health.failure == null) {
            progress.settled = false;
            protocol.stop();
            for (Progress.Sleeper sleeper : progress.sleepers()) {
                sleeper.run();
            }
            health.failure = why; // last, so that the rest is tried again if an error cuts it short
        }
    }

    /**
     * Under the lock. Fails the rank for good, because peers may have gone on with wrong data: closing the session throws
     * it too, so a program cannot catch it and end as if all were well. Returns the rank's first failure.
     */
    public Failure failForMistake(Failure why) {
        if (health.isSound()) {
            health.mistake = why;
            fail(why);
        }
        return health.why();
    }

    /** Under the lock: the thread that is in {@link #close}. */
    public @Nullable Thread closer() {
        return closer;
    }

    /** Runs {@code leaving} under the lock unless the rank has failed, frees everything, and tells whether all went well. */
    public boolean close(Runnable leaving) {
        boolean orderly;
        lock.lock();
        closer = Thread.currentThread();
        progress.pollers++; // for good: the helpers have no more part to play
        try {
            if (health.isSound()) {
                leaving.run();
            }
            orderly = health.isSound();
            health.onClose();
        } finally {
            fail(health.fatal == null ? Failure.sessionClosed() : health.why());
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
