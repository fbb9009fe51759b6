package io.jmpi.core.shm;

import io.jmpi.core.memory.Addresses;
import io.jmpi.core.memory.NativeSupport;
import io.jmpi.core.settings.Warnings;
import io.jmpi.jni.Jni;
import io.jmpi.jni.SharedMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The ranks whose mailboxes this rank has mapped, itself included. */
public final class Host implements Addresses.Notice {
    static final int NO_SUCH_PROCESS = 3;
    static final String PEER_GONE = "the peer's process has ended";

    /** How often a helper looks up when some peer has no futex with which to wake it. */
    private static final long NAP_NANOS = 2_000_000;

    /** The shortest that Linux grants. */
    private static final long HELPER_SLICE_NANOS = 100_000;

    final LibraryWords libraryWords = new LibraryWords();

    private final int rank;
    private final @Nullable Mailbox[] mailboxes;
    private final boolean processes;
    private final boolean futex;
    private final BitSet members = new BitSet();
    private final BitSet processors = new BitSet();
    private final long longestSleepNanos;

    /** The ranks that could use more processor time than a quota that they share. */
    private final BitSet throttled = new BitSet();

    /** {@code mailboxes} is indexed by rank. Unless they belong to {@code processes}, no native call is made. */
    public Host(int rank, @Nullable Mailbox[] mailboxes, boolean processes) {
        this.rank = rank;
        this.mailboxes = mailboxes;
        this.processes = processes;
        futex = processes && NativeSupport.whyNoLibrary() == null;
        boolean allCanWake = true;
        for (int peer = 0; peer < mailboxes.length; peer++) {
            Mailbox mailbox = mailboxes[peer];
            if (mailbox != null) {
                members.set(peer);
                processors.or(mailbox.processors());
                allCanWake &= !processes || mailbox.pid() != 0;
            }
        }
        longestSleepNanos = allCanWake ? Long.MAX_VALUE : NAP_NANOS;
        findThrottled();
        if (futex && allCanWake) {
            SharedMemory.allowDozing(own().doorbell().address, isThrottled());
        }
    }

    private void findThrottled() {
        Map<Integer, Integer> sharers = new HashMap<>();
        for (int peer = members.nextSetBit(0); peer >= 0; peer = members.nextSetBit(peer + 1)) {
            for (CpuQuota quota : mailbox(peer).quotas()) {
                sharers.put(quota.group(), sharers.getOrDefault(quota.group(), 0) + 1);
            }
        }
        long cores = processors.isEmpty() ? Integer.MAX_VALUE : processors.cardinality();
        for (int peer = members.nextSetBit(0); peer >= 0; peer = members.nextSetBit(peer + 1)) {
            for (CpuQuota quota : mailbox(peer).quotas()) {
                if (1000 * Math.min(cores, sharers.getOrDefault(quota.group(), 0)) > quota.millis()) {
                    throttled.set(peer);
                }
            }
        }
    }

    public BitSet members() {
        return (BitSet) members.clone();
    }

    boolean has(int peer) {
        return members.get(peer);
    }

    /** Whether some ranks of the host must take turns. It is the same for all of them. */
    public boolean isCrowded() {
        return !throttled.isEmpty() || outnumbersProcessors();
    }

    /** Whether this rank and those that share a quota of processor time with it could use it up. */
    public boolean isThrottled() {
        return throttled.get(rank);
    }

    public Locality localityOf(int peer) {
        return mailbox(peer).locality();
    }

    /** Whether the ranks outnumber the processors that they may use. */
    public boolean outnumbersProcessors() {
        int available = processors.isEmpty() ? Runtime.getRuntime().availableProcessors() : processors.cardinality();
        return members.cardinality() > available;
    }

    /** Lets the host's other ranks past Yama, and nothing outside the job. Call it before any of them tries to copy. */
    public void admitPeers() {
        Mailbox own = own();
        if (!futex || own.processNamespace() == 0) {
            return;
        }
        int[] peers = new int[members.cardinality()];
        int count = 0;
        for (int peer = members.nextSetBit(0); peer >= 0; peer = members.nextSetBit(peer + 1)) {
            Mailbox other = mailbox(peer);
            if (peer != rank && other.pid() != 0 && other.processNamespace() == own.processNamespace()) {
                peers[count++] = other.pid();
            }
        }
        // A /proc that was mounted in another PID namespace tells of other processes.
        boolean readable = own.process() == own.pid();
        int root = count == 1 || readable
                ? new ProcessTree(Path.of("/proc")).jobRoot(own.pid(), Arrays.copyOf(peers, count))
                : 0;
        if (root > 1) {
            Jni.admit(root);
        }
    }

    /** Why this rank cannot copy from and to some rank of the host that is still running, or null. Tries it. */
    public @Nullable String whyNoSingleCopy() {
        for (int peer = members.nextSetBit(0); peer >= 0; peer = members.nextSetBit(peer + 1)) {
            String reason = whyNoSingleCopy(peer);
            if (reason != null && !reason.equals(PEER_GONE)) {
                return reason;
            }
        }
        return null;
    }

    /** Why this rank cannot copy from and to the peer's memory, or null. Tries it. */
    @Nullable
    String whyNoSingleCopy(int peer) {
        if (!futex) {
            return processes ? NativeSupport.whyNoLibrary() : "the ranks are not processes that share memory";
        }
        Mailbox other = mailbox(peer);
        if (other.pid() == 0) {
            return "rank " + peer + " has no JNI library";
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment key = arena.allocate(ValueLayout.JAVA_LONG);
            int errno = Jni.copy(other.pid(), other.jobKeyAddress(), key.address(), Long.BYTES, false);
            if (errno == 0 && key.get(ValueLayout.JAVA_LONG, 0) != other.jobKey()) {
                return isGone(other) ? PEER_GONE : "the ranks are in different PID namespaces";
            }
            errno = errno != 0 ? errno : Jni.copy(other.pid(), other.jobKeyAddress(), key.address(), Long.BYTES, true);
            if ((errno == NO_SUCH_PROCESS && other.processNamespace() == own().processNamespace())
                    || (errno != 0 && isGone(other))) {
                return PEER_GONE;
            }
            return errno == 0
                    ? null
                    : "the system refuses to copy between processes (" + Jni.describe(errno)
                            + "); see kernel.yama.ptrace_scope, or the container's seccomp profile";
        }
    }

    /** A guest says so before it {@link #vacate}s, and its process lives on. */
    private static boolean isGone(Mailbox peer) {
        return peer.hasLeft() || peer.hasDied();
    }

    /** Printed by only one rank of the host. */
    @Override
    public void give(String reason) {
        if (processes && mailbox(members.nextSetBit(0)).claimNotice()) {
            Warnings.give("large messages take the slower copying path because " + reason);
        }
    }

    /** Called by a helper thread, so that it gets a core at once when it is woken and not when a time slice ends. */
    public void makeThreadPrompt() {
        if (futex) {
            Jni.shortenSlice(HELPER_SLICE_NANOS);
        }
    }

    /**
     * Last, for a rank whose process lives on: does what the end of a process would. The mailboxes read as zeros
     * afterwards, so a call that reads them without the engine's lock must then ask whether the rank is still sound.
     */
    public void vacate(boolean orderly) {
        if (!orderly) {
            own().markDead();
        }
        for (int peer = members.nextSetBit(0); peer >= 0; peer = members.nextSetBit(peer + 1)) {
            mailbox(peer).unmap();
        }
    }

    void close() {
        own().close();
    }

    int rank() {
        return rank;
    }

    int jobSize() {
        return mailboxes.length;
    }

    Mailbox own() {
        return mailbox(rank);
    }

    Mailbox mailbox(int peer) {
        return Objects.requireNonNull(mailboxes[peer]);
    }

    /** Sleeps until the own wake count passes {@code seen} or the time is up, and returns the count. */
    int sleep(int seen, long nanos) {
        long deadline = System.nanoTime() + nanos;
        int count = seen;
        for (long left = nanos; left > 0 && count == seen; left = deadline - System.nanoTime()) {
            count = own().doorbell().sleep(seen, Math.min(left, longestSleepNanos));
        }
        return count;
    }
}
