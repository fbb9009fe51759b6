package io.jmpi.tests.survival;

import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.MpiException;
import io.jmpi.Op;
import java.util.List;
import java.util.Locale;

/**
 * Times the way from a SIGKILL to the first finished allreduce on the shrunken communicator, on one host. Rank 0 kills the last rank
 * after each second of allreduces, until two are left. Run it with {@code jmpiexec --survive}.
 */
final class RecoveryBenchmark {
    private static final long WARM_NANOS = 1_000_000_000;

    private RecoveryBenchmark() {}

    static void main() {
        Mpi.run(world -> {
            List<Long> processes =
                    world.allgatherObjects(ProcessHandle.current().pid());
            for (Comm comm = world; comm.size() > 2; ) {
                ProcessHandle victim =
                        ProcessHandle.of(processes.get(comm.size() - 1)).orElseThrow();
                long killAt = System.nanoTime() + WARM_NANOS;
                try {
                    while (comm.rank() != 0 || System.nanoTime() < killAt) {
                        comm.allreduce(1.0, Op.SUM);
                    }
                    killAt = System.nanoTime();
                    victim.destroyForcibly();
                    while (true) {
                        comm.allreduce(1.0, Op.SUM);
                    }
                } catch (MpiException e) {
                    comm.revoke();
                }
                comm = comm.shrink();
                int left = comm.allreduce(1, Op.SUM);
                if (comm.rank() == 0) {
                    System.out.printf(
                            Locale.ROOT, "%d ranks left after %.1f ms%n", left, (System.nanoTime() - killAt) / 1e6);
                }
            }
        });
    }
}
