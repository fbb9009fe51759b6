package io.jmpi.trace;

import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.Op;
import io.jmpi.core.schedule.Hosts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A rank's trace: its file, and the numbers of its threads, names, communicators and requests. Any thread may call. */
final class Recorder {
    private static final long MOST_FILE_BYTES = 1L << 30;

    /** Past so many names, as when a program numbers its phases, new phases share one. */
    private static final int MOST_NAMES = 10_000;

    final TraceLog log;

    private final long originNanos;
    private final Map<String, Integer> names = new ConcurrentHashMap<>();

    @SuppressWarnings("ThreadLocalUsage") // one for each rank, since ranks can be threads of one JVM
    private final ThreadLocal<@Nullable Caller> callers = new ThreadLocal<>();

    /** Spares most calls the look-up. A race is harmless: a thread uses it only if its final owner is that thread. */
    private @Nullable Caller latest;

    private final AtomicLong requests = new AtomicLong();

    // Under this object's monitor.
    private int threads;
    private int communicators;

    private Recorder(TraceLog log, long originNanos) {
        this.log = log;
        this.originNanos = originNanos;
    }

    /**
     * A collective call. No rank makes its file until all have found the folder free of traces. There is an instant at
     * which all ranks are in the same allreduce, so the times around it tell a reader whether the hosts' clocks agree.
     */
    static Recorder open(String folder, Comm world, Hosts hosts) {
        String problem = prepare(folder);
        if (world.allreduce(problem == null ? 0L : 1L, Op.MAX) != 0) {
            throw refusal(problem == null ? "another rank cannot record in " + folder : problem);
        }
        String host = world.hostName();
        long before = wallNanos();
        long job = world.allreduce(before, Op.MAX);
        long after = wallNanos();
        long origin = System.nanoTime();
        Path file = TraceFormat.fileOf(Path.of(folder), world.rank());
        try {
            TraceLog log = new TraceLog(file, MOST_FILE_BYTES, origin);
            log.append(new Entry()
                    .begin(TraceFormat.HEADER)
                    .put(job)
                    .put(world.rank())
                    .put(world.size())
                    .put(hosts.hostOf(world.rank()))
                    .put(before)
                    .put(after)
                    .put(host));
            if (hosts.crowded()) {
                log.append(new Entry().begin(TraceFormat.CROWDED));
            }
            return new Recorder(log, origin);
        } catch (IOException e) {
            throw refusal("cannot write " + file + ": " + e);
        }
    }

    /** Null if the folder is ready. */
    private static @Nullable String prepare(String folder) {
        try {
            Path made = Files.createDirectories(Path.of(folder));
            return Files.isReadable(made) ? TraceFormat.obstacleIn(made) : "cannot read the folder " + folder;
        } catch (IOException | InvalidPathException e) {
            return "cannot make the folder " + folder + ": " + e;
        }
    }

    private static MpiException refusal(String why) {
        return new MpiException(ErrorClass.ARG, "jmpi.trace: " + why);
    }

    private static long wallNanos() {
        Instant now = Instant.now();
        return now.getEpochSecond() * 1_000_000_000 + now.getNano();
    }

    /** The calling thread's. */
    @SuppressWarnings("ReferenceEquality")
    Caller caller() {
        Caller caller = latest;
        if (caller != null && caller.owner == Thread.currentThread()) {
            return caller;
        }
        caller = callers.get();
        if (caller == null) {
            synchronized (this) {
                caller = new Caller(this, threads++, originNanos);
            }
            callers.set(caller);
        }
        latest = caller;
        return caller;
    }

    int numberOf(String name) {
        Integer number = names.get(name);
        return number != null ? number : declare(name);
    }

    int numberOfPhase(String name) {
        return numberOf(names.size() < MOST_NAMES || names.containsKey(name) ? name : "(further phases)");
    }

    private synchronized int declare(String name) {
        Integer number = names.get(name);
        if (number == null) {
            number = names.size();
            log.append(new Entry().begin(TraceFormat.NAME).put(name));
            names.put(name, number);
        }
        return number;
    }

    /** Returns the communicator's number. */
    synchronized int declare(int key, int[] members) {
        Entry entry = new Entry().begin(TraceFormat.COMMUNICATOR).put(key).put(members.length);
        for (int member : members) {
            entry.put(member);
        }
        log.append(entry);
        return communicators++;
    }

    long newRequest() {
        return requests.incrementAndGet();
    }
}
