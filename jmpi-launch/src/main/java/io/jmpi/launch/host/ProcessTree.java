package io.jmpi.launch.host;

import io.jmpi.launch.RankSignal;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * A job's ranks with everything that they started. The children of a dead rank have lost their parent, and are
 * recognised by a random name in the environment that they inherited.
 */
final class ProcessTree {
    private static final long KILL_GRACE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
    private static final long CHECK_NANOS = TimeUnit.MILLISECONDS.toNanos(5);
    private static final int KILL_ROUNDS = 5;

    private final Set<ProcessHandle> members;
    private final List<String> markers = new ArrayList<>();

    /** The markers are environment entries, {@code NAME=value}, that only these processes have all of. */
    ProcessTree(Collection<ProcessHandle> ranks, String... markers) {
        this.members = new LinkedHashSet<>(ranks);
        for (String marker : markers) {
            // An environment is read as bytes.
            this.markers.add(new String(marker.getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1) + '\0');
        }
    }

    /** Sends SIGTERM, so that shutdown hooks run, and then SIGKILL to those that stay or were started meanwhile. */
    void end(Duration grace) {
        findMembers();
        members.forEach(ProcessHandle::destroy);
        awaitExit(grace.toNanos());
        kill();
    }

    /** Looks again after each round, for those that were started meanwhile. */
    void signal(RankSignal signal) {
        Set<ProcessHandle> reached = new HashSet<>();
        for (int round = 0; round < KILL_ROUNDS && findMembers() && !reached.containsAll(members); round++) {
            Kill.send(signal, members.stream().filter(reached::add).toList());
        }
    }

    void kill() {
        for (int round = 0; round < KILL_ROUNDS && findMembers(); round++) {
            members.forEach(ProcessHandle::destroyForcibly);
            awaitExit(KILL_GRACE_NANOS);
        }
    }

    private boolean findMembers() {
        members.removeIf(ProcessTree::hasExited);
        for (ProcessHandle member : List.copyOf(members)) {
            member.descendants().forEach(members::add);
        }
        String[] entries = new File("/proc").list();
        for (String entry : entries == null ? new String[0] : entries) {
            if (Character.isDigit(entry.charAt(0)) && markers.stream().allMatch(read(entry, "environ")::contains)) {
                ProcessHandle.of(Long.parseLong(entry)).ifPresent(members::add);
            }
        }
        return !members.isEmpty();
    }

    private void awaitExit(long nanos) {
        long deadline = System.nanoTime() + nanos;
        while (!members.isEmpty() && deadline - System.nanoTime() > 0) {
            LockSupport.parkNanos(CHECK_NANOS);
            members.removeIf(ProcessTree::hasExited);
        }
    }

    /** An orphan stays a zombie, which the JDK calls alive, where the first process of a container reaps none. */
    private static boolean hasExited(ProcessHandle process) {
        if (!process.isAlive()) {
            return true;
        }
        String status = read(Long.toString(process.pid()), "status");
        return status.contains("\nState:\tZ") && status.contains("\nThreads:\t1\n");
    }

    /** Empty for a process that is gone or is another user's. */
    private static String read(String pid, String file) {
        try (InputStream in = new FileInputStream("/proc/" + pid + "/" + file)) {
            return new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
        } catch (IOException e) {
            return "";
        }
    }
}
