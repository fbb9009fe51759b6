package io.jmpi.compat.openmpi.programs;

import static io.jmpi.compat.openmpi.programs.Expect.fails;
import static io.jmpi.compat.openmpi.programs.Expect.same;

import mpi.Group;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** Of four ranks under --survive, the last dies before Init, and the first after it. */
public final class Survivors {
    /** As for SIGKILL. Any other exit before Init fails the job. */
    private static final int KILLED = 137;

    private Survivors() {}

    public static void main(String[] args) throws MPIException {
        if ("3".equals(System.getenv("PMI_RANK"))) {
            Runtime.getRuntime().halt(KILLED);
        }
        MPI.Init(args);
        Intracomm world = MPI.COMM_WORLD;
        world.setErrhandler(MPI.ERRORS_RETURN);
        int rank = world.getRank();
        fails(MPI.ERR_PROC_FAILED, world::barrier);
        same(new int[] {3}, failed(world, 1));
        same(0b1000, world.agree(0b1111 & ~(1 << rank)));
        if (rank == 0) {
            Runtime.getRuntime().halt(KILLED);
        }
        fails(MPI.ERR_PROC_FAILED, () -> world.recv(new int[1], 1, MPI.INT, 0, 0));
        same(new int[] {3, 0}, failed(world, 2));
        acknowledge(world, rank);

        same(false, world.isRevoked());
        same(1, world.agree(1));
        if (rank == 1) {
            world.revoke();
        }
        fails(MPI.ERR_REVOKED, () -> world.recv(new int[1], 1, MPI.INT, 3 - rank, 1));
        same(true, world.isRevoked());
        int[] sum = {rank};
        world.shrink().allReduce(sum, 1, MPI.INT, MPI.SUM);
        same(3, sum[0]);
        if (rank == 2) {
            same(1, world.shrink().getSize()); // the other is in Finalize
        }
        MPI.Finalize();
        System.out.println("passed");
    }

    private static int[] failed(Intracomm world, int count) throws MPIException {
        Group failed = world.getFailed();
        same(count, failed.getSize());
        return Group.translateRanks(failed, count == 1 ? new int[] {0} : new int[] {0, 1}, world.getGroup());
    }

    private static void acknowledge(Intracomm world, int rank) throws MPIException {
        same(0, world.ackFailed(0));
        same(1, world.ackFailed(1));
        fails(MPI.ERR_PROC_FAILED, () -> world.recv(new int[1], 1, MPI.INT, MPI.ANY_SOURCE, 2));
        same(2, world.ackFailed(Integer.MAX_VALUE));
        same(2, world.ackFailed(0));
        int[] in = new int[1];
        world.sendRecv(new int[] {rank}, 1, MPI.INT, 3 - rank, 3, in, 1, MPI.INT, MPI.ANY_SOURCE, 3);
        same(3 - rank, in[0]);
    }
}
