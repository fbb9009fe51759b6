package io.jmpi.launch.host;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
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
    private static final long TERM_GRACE_NANOS = TimeUnit.MILLISECONDS.toNanos(1000);
    private static final long KILL_GRACE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
    private static final long CHECK_NANOS = TimeUnit.MILLISECONDS.toNanos(5);
    private static final int KILL_ROUNDS = 5;

    private final Set<ProcessHandle> members;
    private final String marker;

    /** The marker is an environment entry, {@code NAME=value}, that only this job's processes have. */
    ProcessTree(List<ProcessHandle> ranks, String marker) {
        this.members = new LinkedHashSet<>(ranks);
        // An environment is read as bytes.
        this.marker = new String(marker.getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1);
    }

    /** Sends SIGTERM, so that shutdown hooks run, and then SIGKILL to those that stay or were started meanwhile. */
    void end() {
        findMembers();
        members.forEach(ProcessHandle::destroy);
        awaitExit(TERM_GRACE_NANOS);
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
            if (Character.isDigit(entry.charAt(0)) && read(entry, "environ").contains(marker)) {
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
