package io.jmpi.cli.doctor;

import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.Op;
import io.jmpi.core.memory.NativeSupport;
import io.jmpi.core.settings.CoreSettings;
import io.jmpi.core.settings.Settings;
import java.util.Map;
import java.util.Objects;

/** A rank of the job that the doctor tries. Rank 0 prints what it found, one {@code name=value} a line. */
final class TrialRank {
    private static final String PROVIDER = "fabric.provider.";

    private TrialRank() {}

    static void main() {
        Mpi.run(TrialRank::run);
    }

    private static void run(Comm world) {
        long eagerLimit = Settings.ofProcess(Map.of()).get(CoreSettings.SHM_EAGER_LIMIT);
        long[] large = new long[(int) (Math.max(eagerLimit, 1 << 20) / Long.BYTES) + 1];
        if (world.rank() == 0) {
            world.send(large, 1, 0);
        } else {
            world.recv(large, 0, 0);
        }
        long copied = world.allreduce(world.counters().getOrDefault("shm.bytes.single-copy", 0L), Op.SUM);
        if (world.rank() == 0) {
            System.out.println("collector=" + NativeSupport.collector());
            System.out.println("pinning=" + Objects.requireNonNullElse(NativeSupport.whyNoPinning(), ""));
            System.out.println("single-copy=" + (copied > 0));
            System.out.println("network=" + networkOf(world));
        }
    }

    /** What carries the rank's messages beyond shared memory, or nothing. */
    static String networkOf(Comm world) {
        for (String counter : world.counters().keySet()) {
            if (counter.startsWith(PROVIDER)) {
                return "libfabric, provider " + counter.substring(PROVIDER.length());
            }
        }
        return world.counters().containsKey("tcp.frames.sent") ? "jmpi's TCP" : "";
    }
}
