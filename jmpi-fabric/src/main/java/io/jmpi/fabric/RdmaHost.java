package io.jmpi.fabric;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the kernel says of this host's RDMA devices, and of this process's right to lock memory for them. */
final class RdmaHost {
    private static final String DEVICES = "/sys/class/infiniband";
    private static final int CAP_IPC_LOCK = 14;

    /** rxm locks two pools of 17 MiB at once, and more as connections are made. */
    private static final long LEAST_LOCKED_BYTES = 64 << 20;

    private RdmaHost() {}

    static String name() {
        String name = read("/proc/sys/kernel/hostname").strip();
        return name.isEmpty() ? "a host" : name;
    }

    static List<String> devices() {
        return list(DEVICES);
    }

    /** Why libfabric offers no verbs here, as sentences with the cure. */
    static String whyNoVerbs() {
        List<String> devices = devices();
        if (devices.isEmpty()) {
            return "There is no RDMA device in " + DEVICES + ". Load the adapter's driver, or set "
                    + FabricSettings.PROVIDER.variable() + "=tcp.";
        }
        String names = String.join(", ", devices);
        if (!hasActivePort(devices)) {
            return "No port of " + names + " is active. Bring its link up (see `rdma link`); InfiniBand also needs a"
                    + " subnet manager.";
        }
        if (!new File("/dev/infiniband/rdma_cm").canWrite()) {
            return "/dev/infiniband/rdma_cm cannot be opened. Run `modprobe rdma_ucm`, and pass /dev/infiniband into"
                    + " a container.";
        }
        return "libfabric finds no IP address for " + names + ". Give its network interface one (IPoIB, on"
                + " InfiniBand), install its user-space driver (ibverbs-providers or rdma-core), and check that"
                + " `fi_info -p verbs` lists it.";
    }

    private static boolean hasActivePort(List<String> devices) {
        for (String device : devices) {
            String ports = DEVICES + "/" + device + "/ports";
            for (String port : list(ports)) {
                if (read(ports + "/" + port + "/state").contains("ACTIVE")) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Null if verbs can start within the limit on locked memory, or else sentences with the cure. */
    static @Nullable String whyMemlockIsTooLow() {
        long limit = memlockBytes();
        String capabilities = field("/proc/self/status", "CapEff:");
        boolean exempt = !capabilities.isEmpty() && (Long.parseUnsignedLong(capabilities, 16) >> CAP_IPC_LOCK & 1) != 0;
        return limit >= LEAST_LOCKED_BYTES || exempt ? null : memlockAdvice();
    }

    /** Null if locked memory is unlimited, or else sentences with the cure. */
    static @Nullable String memlockAdvice() {
        long limit = memlockBytes();
        if (limit == Long.MAX_VALUE) {
            return null;
        }
        return "Locked memory (ulimit -l) is limited to " + (limit >> 10) + " KiB; verbs needs "
                + (LEAST_LOCKED_BYTES >> 10) + " KiB to start, and more for many peers and large messages. Run"
                + " `ulimit -l unlimited`, after allowing it with `* - memlock unlimited` in"
                + " /etc/security/limits.conf, or LimitMEMLOCK=infinity for slurmd. Slurm passes on the limit of the"
                + " shell that submits the job.";
    }

    private static long memlockBytes() {
        String soft = field("/proc/self/limits", "Max locked memory");
        return soft.isEmpty() || soft.equals("unlimited") ? Long.MAX_VALUE : Long.parseLong(soft);
    }

    /** The word after a label, or nothing. */
    private static String field(String file, String label) {
        String text = read(file);
        int at = text.indexOf(label);
        String rest = at < 0 ? "" : text.substring(at + label.length()).stripLeading();
        int end = 0;
        while (end < rest.length() && !Character.isWhitespace(rest.charAt(end))) {
            end++;
        }
        return rest.substring(0, end);
    }

    private static List<String> list(String folder) {
        String[] names = new File(folder).list();
        if (names == null) {
            return List.of();
        }
        Arrays.sort(names);
        return List.of(names);
    }

    /** Empty where the kernel has no such file. */
    private static String read(String file) {
        try (InputStream in = new FileInputStream(file)) {
            return new String(in.readNBytes(1 << 16), StandardCharsets.UTF_8);
        } catch (IOException e) {
            return "";
        }
    }
}
