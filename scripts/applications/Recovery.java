// Prints the milliseconds from a SIGKILL to the first finished allreduce on the shrunken communicator. Rank 0 kills the
// last rank after each second of allreduces, until two are left.

import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.MpiException;
import io.jmpi.Op;

static final long WARM_NANOS = 1_000_000_000;

void main() {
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
                System.out.printf(Locale.ROOT, "%d %.1f%n", left, (System.nanoTime() - killAt) / 1e6);
            }
        }
    });
}
