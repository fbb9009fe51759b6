package io.jmpi.core.pool;

import io.jmpi.Codec;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.codec.Encoded;
import io.jmpi.core.codec.ObjectCaller;
import io.jmpi.core.settings.CoreSettings;
import io.jmpi.spi.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Hands tasks to workers. A thread for each takes the next task from one queue when its last is answered, and ends if
 * its worker dies. When none is left, a thread of this rank does the work.
 */
final class Feeders<R extends @Nullable Object> {
    private final ObjectCaller caller;
    private final List<RemoteLink> links;
    private final WorkerLink local;
    private final Codec<R> results;
    private final long mostDeaths;
    private final BlockingDeque<Ticket<R>> queue = new LinkedBlockingDeque<>();
    private final List<Thread> remoteFeeders = new ArrayList<>();
    private final Thread localFeeder;
    private final AtomicInteger feeding;
    private volatile boolean stopped;

    Feeders(ObjectCaller caller, List<RemoteLink> links, WorkerLink local, Codec<R> results) {
        this.caller = caller;
        this.links = links;
        this.local = local;
        this.results = results;
        mostDeaths = caller.context().home.settings.get(CoreSettings.POOL_ATTEMPTS);
        feeding = new AtomicInteger(links.size());
        localFeeder = Thread.ofPlatform().daemon().name(nameOf(local)).unstarted(() -> feed(local));
        for (RemoteLink link : links) {
            remoteFeeders.add(Thread.ofVirtual().name(nameOf(link)).unstarted(() -> feedRemote(link)));
        }
    }

    /** The search for deadlocks knows an idle feeder by it. */
    private static String nameOf(WorkerLink worker) {
        return "jmpi-pool-" + worker.rank();
    }

    void start() {
        (links.isEmpty() ? List.of(localFeeder) : remoteFeeders).forEach(Thread::start);
    }

    /** A feeder with no task does not notice a death, so this does not count feeders. */
    int workers() {
        return (int) Math.max(1, links.stream().filter(link -> !link.isLost()).count());
    }

    void add(Ticket<R> ticket) {
        queue.add(ticket);
    }

    private void feedRemote(RemoteLink link) {
        feed(link);
        if (feeding.decrementAndGet() == 0 && !stopped) {
            localFeeder.start();
        }
    }

    /** Until the worker dies or the pool is closed. */
    private void feed(WorkerLink worker) {
        long turns = 0;
        while (!stopped) {
            Ticket<R> ticket;
            try {
                ticket = queue.take();
            } catch (InterruptedException e) {
                continue; // by stop, or by a thread that a local task has left behind
            }
            if (ticket.isDone()) {
                continue;
            } else if (worker instanceof RemoteLink link && isDead(link, ticket)) {
                queue.addFirst(ticket);
                return;
            } else if (ticket.deaths > 0 && worker.equals(local)) {
                fail(ticket, fatal(ticket, "no worker is left, and rank 0 does not risk it", null));
                continue;
            }
            Encoded order = ticket.assign(worker, turns + 1);
            if (order != null) {
                turns++;
                if (!run(ticket, order, worker)) {
                    return;
                }
            }
        }
    }

    /**
     * News of a death takes a moment, and workers often die together. So a task that has been blamed once goes only to a
     * worker that has just answered, or it could use up its attempts on the dead.
     */
    private static boolean isDead(RemoteLink link, Ticket<?> ticket) {
        if (ticket.deaths > 0) {
            try {
                link.callRoll();
            } catch (MpiException e) {
                return e.errorClass() == ErrorClass.PROC_FAILED; // the task will meet any other failure too
            }
        }
        return link.isLost();
    }

    /** Returns whether the worker still lives. */
    private boolean run(Ticket<R> ticket, Encoded order, WorkerLink worker) {
        try {
            Encoded answer = worker.ask(order);
            if (ticket.release()) {
                conclude(() -> settle(ticket, answer, worker.rank()));
            }
        } catch (RuntimeException | Error e) {
            if (e instanceof MpiException death && death.errorClass() == ErrorClass.PROC_FAILED) {
                onDeath(ticket, death);
                return false;
            } else if (ticket.release()) {
                fail(ticket, e);
            }
        }
        return true;
    }

    private void onDeath(Ticket<R> ticket, MpiException death) {
        if (!ticket.release()) {
            return;
        }
        if (++ticket.deaths < mostDeaths) {
            queue.add(ticket); // last, so that other tasks are done before it kills again
        } else {
            fail(ticket, fatal(ticket, "that is the limit (" + CoreSettings.POOL_ATTEMPTS.name() + ")", death));
        }
    }

    private MpiException fatal(Ticket<R> ticket, String verdict, @Nullable MpiException lastDeath) {
        String detail = ticket.deaths + (ticket.deaths == 1 ? " worker has" : " workers have")
                + " died while running this task; " + verdict;
        int peer = lastDeath == null ? -1 : lastDeath.peer().orElse(-1);
        // No report of another rank's will explain the failure, so it must not wait for one.
        return new Failure(ErrorClass.PROC_FAILED, peer, detail, null, false)
                .exception(caller.name(), PoolProtocol.MANAGER);
    }

    private void fail(Ticket<R> ticket, Throwable failure) {
        conclude(() -> ticket.completeExceptionally(failure));
    }

    /**
     * A future completes on a thread of its own, since its dependent actions may wait for later tasks. After the stop it is
     * cancelled instead: the task has only been interrupted, or its answer cut off.
     */
    private void conclude(Runnable outcome) {
        if (!stopped) {
            Thread.ofVirtual().name("jmpi-pool-result").start(outcome);
        }
    }

    private void settle(Ticket<R> ticket, Encoded answer, int rank) {
        try {
            if (answer.mark() == PoolProtocol.FAILURE) {
                ticket.completeExceptionally(answer.decode(caller, true, new FailureCodec(rank)));
            } else {
                ticket.complete(answer.decode(caller, true, results));
            }
        } catch (RuntimeException | Error e) {
            ticket.completeExceptionally(e);
        }
    }

    /** Interrupts the running tasks, and releases the workers. It completes no future, and waits for no task. */
    void stop() {
        stopped = true;
        queue.clear();
        local.giveUp(PoolProtocol.ALL_TURNS);
        localFeeder.interrupt();
        for (RemoteLink link : links) {
            link.giveUp(PoolProtocol.ALL_TURNS);
        }
        PoolProtocol.hangUp(caller.context());
        remoteFeeders.forEach(Thread::interrupt);
        remoteFeeders.forEach(Feeders::join);
    }

    /** An order that is being withdrawn would count as an unfinished send, if the session closed now. */
    private static void join(Thread feeder) {
        boolean interrupted = false;
        while (feeder.isAlive()) {
            try {
                feeder.join();
            } catch (InterruptedException _) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
