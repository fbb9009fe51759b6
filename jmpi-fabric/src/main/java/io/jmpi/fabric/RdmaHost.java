package io.jmpi.fabric;

import org.jspecify.annotations.Nullable;

/** This host's name, and this process's right to lock memory for its RDMA devices. */
final class RdmaHost {
    private static final int CAP_IPC_LOCK = 14;

    private RdmaHost() {}

    static String name() {
        String name = KernelFiles.HOST.read("/proc/sys/kernel/hostname");
        return name.isEmpty() ? "a host" : name;
    }

    /** {@code Long.MAX_VALUE} if there is no limit, or if this process is exempt from it. */
    static long lockableBytes() {
        String soft = KernelFiles.HOST.field("/proc/self/limits", "Max locked memory");
        return soft.isEmpty() || soft.equals("unlimited") || isExempt() ? Long.MAX_VALUE : Long.parseLong(soft);
    }

    /** The capability counts only in the first user namespace, which maps all users. */
    private static boolean isExempt() {
        String capabilities = KernelFiles.HOST.field("/proc/self/status", "CapEff:");
        String users = KernelFiles.HOST.read("/proc/self/uid_map");
        return !capabilities.isEmpty()
                && (Long.parseUnsignedLong(capabilities, 16) >> CAP_IPC_LOCK & 1) != 0
                && (users.isEmpty() || users.endsWith(" 4294967295"));
    }

    /** Null if locked memory is unlimited, or else sentences with the cure. */
    static @Nullable String memlockAdvice() {
        long limit = lockableBytes();
        return limit == Long.MAX_VALUE ? null : memlockAdvice(limit, "and an RDMA device may need more");
    }

    /** {@code consequence} goes on after the limit and a comma. */
    static String memlockAdvice(long limit, String consequence) {
        return "Locked memory (ulimit -l) is limited to " + (limit >> 10) + " KiB, " + consequence + ". Run"
                + " `ulimit -l unlimited`, after allowing it with `* - memlock unlimited` in"
                + " /etc/security/limits.conf, or LimitMEMLOCK=infinity for slurmd. Slurm passes on the limit of the"
                + " shell that submits the job.";
    }
}
