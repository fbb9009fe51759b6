package io.jmpi.core.engine;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Tells whether a rank's threads that do not sleep in jmpi could still send or cancel. One that is parked with no time
 * limit cannot, unless another wakes it. In doubt, a thread can. Without the engine's lock.
 */
final class OtherThreads {
    /** A thread that has been woken may look parked until it gets a core. */
    private static final long SETTLING_NANOS = 1_000_000_000;

    private static final Set<String> JVM_GROUPS = Set.of("system", "InnocuousThreadGroup", "CarrierThreads");
    private static final Set<String> JVM_THREADS = Set.of("DestroyJavaVM", "JNA Cleaner");
    private static final Pattern VIRTUAL_THREAD = Pattern.compile("#(\\d+) \"(.*)\" virtual (\\w+) .*");
    private static final Pattern POOL_FEEDER = Pattern.compile("jmpi-pool-\\d+");

    private final Thread main;
    private final Set<Thread> job;
    private final long firstOfJob;
    private long stirrings;
    private long stillSince;
    private long nextDump = System.nanoTime();

    /**
     * @param others whether there is a thread that is neither the main one, nor jmpi's, nor the JVM's own
     * @param active whether some thread, the main one included, may act though no peer wakes it
     */
    record Census(boolean others, boolean active) {
        static final Census UNSURE = new Census(true, true);
    }

    /** If ranks are threads, {@code job} has them and the thread that runs them. Else it is empty. */
    OtherThreads(Thread main, Set<Thread> job) {
        this.main = main;
        this.job = job;
        firstOfJob = job.stream()
                .filter(thread -> thread.getName().startsWith("jmpi-rank-"))
                .mapToLong(Thread::threadId)
                .min()
                .orElse(0);
    }

    /** {@code asleep} has the ids of the threads that sleep in this rank's waits. */
    synchronized Census count(Set<Long> asleep) {
        boolean others = false;
        boolean active = false;
        List<Thread> parked = new ArrayList<>();
        for (var each : Thread.getAllStackTraces().entrySet()) {
            Thread thread = each.getKey();
            boolean idleWorker =
                    thread instanceof ForkJoinWorkerThread && LockSupport.getBlocker(thread) instanceof ForkJoinPool;
            if (!isProgram(thread, each.getValue(), idleWorker) || sleepsInJmpi(thread)) {
                continue;
            }
            Thread.State state = thread.getState();
            boolean still = idleWorker || state == Thread.State.WAITING || state == Thread.State.BLOCKED;
            boolean own = thread.getName().startsWith("jmpi-")
                    || (thread instanceof ForkJoinWorkerThread worker
                            && worker.getPool().equals(ForkJoinPool.commonPool()));
            others |= !thread.equals(main) && !(own && still);
            active |= !still;
            parked.add(thread);
        }
        long now = System.nanoTime();
        if (active) {
            stirrings = 0;
            return new Census(true, true);
        }
        try {
            if (!parked.isEmpty() && !haveSettled(parked, now)) {
                return new Census(others, true);
            }
            return hasVirtualThread(asleep, now) ? Census.UNSURE : new Census(others, false);
        } catch (IOException | LinkageError e) {
            return Census.UNSURE; // no temporary folder, or a JVM without the module jdk.management
        }
    }

    /** Among ranks that are threads, an older thread counts only while it runs a pool's task: it may be the host's. */
    private boolean isProgram(Thread thread, StackTraceElement[] stack, boolean idleWorker) {
        ThreadGroup group = thread.getThreadGroup();
        if (thread.equals(main)) {
            return true;
        } else if (group == null || thread instanceof ProgressThread || job.contains(thread)) {
            return false;
        } else if (JVM_GROUPS.contains(group.getName()) || JVM_THREADS.contains(thread.getName())) {
            // This one wakes the threads that wait for a child process.
            return thread.getName().startsWith("process reaper") && thread.getState() == Thread.State.RUNNABLE;
        }
        return thread.threadId() >= firstOfJob
                || (thread instanceof ForkJoinWorkerThread
                        ? !idleWorker
                        : has(stack, "runWorker") && !has(stack, "getTask"));
    }

    private static boolean has(StackTraceElement[] stack, String method) {
        return Arrays.stream(stack).anyMatch(frame -> frame.getMethodName().equals(method));
    }

    private static boolean sleepsInJmpi(Thread thread) {
        return LockSupport.getBlocker(thread) instanceof Operation && thread.getState() == Thread.State.WAITING;
    }

    /** Threads that wake each other in turn may all be seen parked, but then their counts of waits grow. */
    private boolean haveSettled(List<Thread> parked, long now) {
        long sum = 0;
        long[] ids = parked.stream().mapToLong(Thread::threadId).toArray();
        for (ThreadInfo info : ManagementFactory.getThreadMXBean().getThreadInfo(ids)) {
            sum += info == null ? 0 : (info.getThreadId() << 32) + info.getWaitedCount() + info.getBlockedCount();
        }
        if (sum != stirrings) {
            stirrings = sum;
            stillSince = now;
        }
        return now - stillSince >= SETTLING_NANOS;
    }

    /**
     * Only a thread dump lists virtual threads. One that is parked may be reading a socket, so any counts, except those
     * that jmpi knows. While there are some, dumps take a small share of the time.
     */
    private boolean hasVirtualThread(Set<Long> asleep, long now) throws IOException {
        if (now - nextDump < 0 || "false".equals(System.getProperty("jdk.trackAllThreads"))) {
            return true;
        }
        Path folder = Files.createTempDirectory("jmpi-threads-");
        Path dump = folder.resolve("dump").toAbsolutePath();
        boolean found = true;
        try {
            ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                    .dumpThreads(dump.toString(), HotSpotDiagnosticMXBean.ThreadDumpFormat.TEXT_PLAIN);
            try (Stream<String> lines = Files.lines(dump)) {
                found = lines.map(VIRTUAL_THREAD::matcher).anyMatch(line -> line.matches() && mayAct(line, asleep));
            }
            return found;
        } finally {
            nextDump = found ? now + Math.max(SETTLING_NANOS, 20 * (System.nanoTime() - now)) : now;
            Files.deleteIfExists(dump);
            Files.delete(folder);
        }
    }

    private boolean mayAct(Matcher line, Set<Long> asleep) {
        long id = Long.parseLong(line.group(1));
        boolean idleFeeder =
                POOL_FEEDER.matcher(line.group(2)).matches() && line.group(3).equals("WAITING");
        return id >= firstOfJob && !asleep.contains(id) && !idleFeeder;
    }
}
