package io.jmpi.core.runtime;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.RankBody;
import io.jmpi.core.bootstrap.Bootstrap;
import io.jmpi.core.bootstrap.Bootstraps;
import io.jmpi.core.progress.Scheduler;
import io.jmpi.core.schedule.Hosts;
import io.jmpi.core.settings.CoreSettings;
import io.jmpi.core.settings.Settings;
import io.jmpi.core.shm.Host;
import io.jmpi.core.shm.Mailbox;
import io.jmpi.core.shm.ShmTransport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** A job whose ranks are threads of this JVM. They talk through the same rings as processes, with no native call. */
final class ThreadJob {
    private static final int MOST_RANKS = 4096;
    private static final int MOST_LANES = 2;

    /** How long a failed job waits for ranks that are busy outside jmpi and ignore their interrupt. */
    private static final Duration GRACE = Duration.ofSeconds(2);

    private final List<Session> sessions = new ArrayList<>();
    private final List<Thread> threads = new ArrayList<>();
    private final AtomicReference<@Nullable Throwable> firstFailure = new AtomicReference<>();

    private ThreadJob() {}

    static void run(int ranks, Settings settings, RankBody body) {
        if (ranks < 1 || ranks > MOST_RANKS) {
            throw new MpiException(ErrorClass.ARG, "a job of threads has 1 to " + MOST_RANKS + " ranks, not " + ranks);
        }
        if (CoreSettings.isNetwork(settings.get(CoreSettings.TRANSPORT))
                || settings.get(CoreSettings.SHM_SINGLE_COPY).equals("on")) {
            throw new MpiException(
                    ErrorClass.UNSUPPORTED_OPERATION,
                    "jmpi.transport=fabric or tcp, and jmpi.shm.single-copy=on, need ranks that are processes, not threads");
        }
        ThreadJob job = new ThreadJob();
        job.start(ranks, settings, body);
        job.join();
        for (Session session : job.sessions) {
            session.abandon();
        }
        Throwable failure = job.firstFailure.get();
        if (failure != null) {
            throw unchecked(failure);
        }
    }

    static Wiring wiring(int rank, Mailbox[] mailboxes, Settings settings, long session) {
        Host host = new Host(rank, mailboxes, false);
        ShmTransport transport = new ShmTransport(host, settings);
        Hosts hosts = new Hosts(new int[mailboxes.length], host.isCrowded());
        return new Wiring(rank, mailboxes.length, transport, host.members(), null, host, hosts, session);
    }

    static long newSession() {
        return ThreadLocalRandom.current().nextLong();
    }

    /** Returns what to throw for a body's failure, unless that is an error, which it throws itself. */
    static RuntimeException unchecked(Throwable failure) {
        if (failure instanceof Error error) {
            throw error;
        }
        return failure instanceof RuntimeException runtime
                ? runtime
                : new MpiException(ErrorClass.OTHER, "a rank failed: " + failure, failure);
    }

    private void start(int ranks, Settings settings, RankBody body) {
        Mailbox[] mailboxes = new Mailbox[ranks];
        for (int rank = 0; rank < ranks; rank++) {
            mailboxes[rank] = Mailbox.inProcess(Math.min(MOST_LANES, ProcessWiring.lanes(settings, ranks)));
        }
        long id = newSession();
        for (Bootstrap bootstrap : Bootstraps.forThreads(ranks)) {
            int rank = bootstrap.rank();
            Wiring wiring = wiring(rank, mailboxes, settings, id);
            Session session = new Session(bootstrap, settings, wiring, new Scheduler(wiring.host()), code -> {
                MpiException abort = new MpiException(
                        ErrorClass.PROC_ABORTED, "rank " + rank + " aborted the job with exit code " + code);
                fail(abort);
                throw abort;
            });
            sessions.add(session);
            threads.add(Thread.ofPlatform().name("jmpi-rank-" + rank).daemon().unstarted(() -> runRank(session, body)));
        }
        Set<Thread> job = new HashSet<>(threads);
        job.add(Thread.currentThread());
        for (int rank = 0; rank < ranks; rank++) {
            sessions.get(rank).floors().watch.runsOn(threads.get(rank), job);
        }
        threads.forEach(Thread::start);
    }

    private void runRank(Session session, RankBody body) {
        try {
            session.beginObserving();
            body.run(session.world());
            session.close();
        } catch (Throwable failure) {
            fail(failure);
        }
    }

    private void fail(Throwable cause) {
        if (firstFailure.compareAndSet(null, cause)) {
            for (Session session : sessions) {
                session.floors().engine.abort("the job has failed: " + cause);
            }
            threads.forEach(Thread::interrupt);
        }
    }

    private void join() {
        boolean interrupted = false;
        ThreadWatch watch = new ThreadWatch(sessions, threads);
        long patienceNanos = GRACE.toNanos();
        for (Thread thread : threads) {
            while (thread.isAlive() && patienceNanos > 0) {
                long start = System.nanoTime();
                try {
                    thread.join(Duration.ofMillis(100));
                } catch (InterruptedException e) {
                    interrupted = true;
                    fail(new MpiException(ErrorClass.INTERRUPTED, "the thread that ran the job was interrupted", e));
                }
                MpiException deadlock = watch.look();
                if (deadlock != null) {
                    fail(deadlock);
                }
                patienceNanos -= firstFailure.get() == null ? 0 : System.nanoTime() - start;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
