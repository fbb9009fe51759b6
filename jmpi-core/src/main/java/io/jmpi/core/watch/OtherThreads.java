package io.jmpi.core.watch;

import com.sun.management.HotSpotDiagnosticMXBean;
import io.jmpi.core.progress.ProgressThread;
import io.jmpi.core.protocol.Operation;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.nio.file.Files;
import java.nio.file.Path;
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

    /**
     * The threads of the JVM, of jmpi and of test runners that wake none of the program's, unless that is a virtual one. Any other
     * may, as those of a watch service or an asynchronous channel do.
     */
    private static final Pattern BYSTANDING = Pattern.compile(
            "Reference Handler|Finalizer|Signal Dispatcher|Notification Thread|Attach Listener|DestroyJavaVM|JFR .*"
                    + "|Common-Cleaner|Cleaner-\\d+|JNA Cleaner|VirtualThread-unblocker|MasterPoller|(Read|Write)-Poller"
                    + "|jmpi-deaths|jmpi-port.*|jmpi-test-deadline|junit-jupiter-timeout-watcher|surefire-.*");

    private static final Pattern DUMPED_THREAD = Pattern.compile("#(\\d+) \"(.*)\" (virtual )?([A-Z_]+) .*");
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
        long now = System.nanoTime();
        try {
            // Platform threads are listed again afterwards, since a virtual one may hand its work to one, and end.
            boolean unsure =
                    !programThreads().stream().allMatch(OtherThreads::isParked) || hasVirtualThread(asleep, now);
            List<Thread> parked = programThreads();
            if (unsure || !parked.stream().allMatch(OtherThreads::isParked)) {
                stirrings = 0;
                return Census.UNSURE;
            }
            return new Census(parked.stream().anyMatch(this::isOther), !parked.isEmpty() && !haveSettled(parked, now));
        } catch (IOException | LinkageError e) {
            return Census.UNSURE; // no temporary folder, or a JVM without the module jdk.management
        }
    }

    /** The platform threads that run this rank's program or work for it, and do not sleep in jmpi. */
    private List<Thread> programThreads() {
        ThreadGroup root = Thread.currentThread().getThreadGroup();
        while (root.getParent() != null) {
            root = root.getParent();
        }
        Thread[] all = new Thread[2 * root.activeCount() + 16];
        return Arrays.stream(all, 0, root.enumerate(all))
                .filter(thread -> (thread.equals(main) || isProgram(thread)) && !sleepsInJmpi(thread))
                .toList();
    }

    private boolean isProgram(Thread thread) {
        ThreadGroup group = thread.getThreadGroup();
        if (group == null
                || group.getName().equals("CarrierThreads")
                || thread instanceof ProgressThread
                || job.contains(thread)) {
            return false;
        } else if (thread.getName().startsWith("process reaper")) {
            return thread.getState() == Thread.State.RUNNABLE; // it wakes the threads that wait for a child process
        }
        return !BYSTANDING.matcher(thread.getName()).matches() && (thread.threadId() >= firstOfJob || hasTask(thread));
    }

    /** Among ranks that are threads, an older thread may be the host's. But a rank may have given it a task or a timer. */
    private static boolean hasTask(Thread thread) {
        if (thread instanceof ForkJoinWorkerThread) {
            return !isIdleWorker(thread);
        }
        String stack = Arrays.toString(thread.getStackTrace());
        boolean timer =
                Stream.of("DelayScheduler", "DelayedWorkQueue", "TimerThread").anyMatch(stack::contains);
        return timer ? !isParked(thread) : stack.contains(".runWorker(") && !stack.contains(".getTask(");
    }

    private static boolean isParked(Thread thread) {
        Thread.State state = thread.getState();
        return state == Thread.State.WAITING || state == Thread.State.BLOCKED || isIdleWorker(thread);
    }

    private static boolean isIdleWorker(Thread thread) {
        return thread instanceof ForkJoinWorkerThread && LockSupport.getBlocker(thread) instanceof ForkJoinPool;
    }

    /** Of a parked thread. The common pool's workers are the JVM's own while they are idle. */
    private boolean isOther(Thread thread) {
        boolean common = thread instanceof ForkJoinWorkerThread worker
                && worker.getPool().equals(ForkJoinPool.commonPool());
        return !thread.equals(main) && !thread.getName().startsWith("jmpi-") && !(common && isIdleWorker(thread));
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
                List<Matcher> threads = lines.map(DUMPED_THREAD::matcher)
                        .filter(line -> line.matches() && (isCaller(line) || mayAct(line, asleep)))
                        .limit(2)
                        .toList();
                found = threads.size() != 1 || !isCaller(threads.getFirst()); // or the dump has a form unknown here
            }
            return found;
        } finally {
            nextDump = found ? now + Math.max(SETTLING_NANOS, 20 * (System.nanoTime() - now)) : now;
            Files.deleteIfExists(dump);
            Files.delete(folder);
        }
    }

    private static boolean isCaller(Matcher line) {
        return Long.parseLong(line.group(1)) == Thread.currentThread().threadId();
    }

    private boolean mayAct(Matcher line, Set<Long> asleep) {
        long id = Long.parseLong(line.group(1));
        boolean idleFeeder =
                POOL_FEEDER.matcher(line.group(2)).matches() && line.group(4).equals("WAITING");
        return line.group(3) != null && id >= firstOfJob && !asleep.contains(id) && !idleFeeder;
    }
}
