package io.jmpi.compat.mpj.programs;

import static io.jmpi.compat.mpj.programs.Checks.equal;

import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Op;
import mpi.User_function;

/** The collectives on primitives, with offsets and with one array as both buffers. */
final class Collectives {
    private Collectives() {}

    static void run(Intracomm world, int rank) {
        moves(world, rank);
        reductions(world, rank);
    }

    private static void moves(Intracomm world, int rank) {
        short[] shorts = {(short) rank, (short) rank};
        world.Bcast(shorts, 1, 1, MPI.SHORT, 2);
        equal(new short[] {(short) rank, 2}, shorts);
        int[] same = {rank + 1, 0, 0, 0};
        world.Gather(same, 0, 1, MPI.INT, rank == 1 ? same : null, 0, 1, MPI.INT, 1);
        equal(rank == 1 ? new int[] {1, 2, 3, 4} : new int[] {rank + 1, 0, 0, 0}, same);
        same[0] = rank == 1 ? 1 : -1;
        world.Scatter(same, 0, 1, MPI.INT, same, 0, 1, MPI.INT, 1);
        equal(rank + 1, same[0]);
        world.Allgather(same, 0, 1, MPI.INT, same, 0, 1, MPI.INT);
        equal(new int[] {1, 2, 3, 4}, same);
        world.Alltoall(same, 0, 1, MPI.INT, same, 0, 1, MPI.INT);
        equal(new int[] {rank + 1, rank + 1, rank + 1, rank + 1}, same);
        int[] counts = {0, 1, 2, 3};
        int[] displacements = {50, 5, 3, 0};
        int[] all = new int[7];
        world.Allgatherv(same, 0, rank, MPI.INT, all, 1, counts, displacements, MPI.INT);
        equal(new int[] {0, 4, 4, 4, 3, 3, 2}, all);
        int[] atRoot = new int[7];
        world.Gatherv(same, 0, rank, MPI.INT, atRoot, 1, rank == 0 ? counts : null, displacements, MPI.INT, 0);
        equal(rank == 0 ? all : new int[7], atRoot);
        int[] ones = {1, 1, 1, 1};
        world.Alltoallv(same, 0, ones, counts, MPI.INT, same, 0, ones, new int[] {3, 2, 1, 0}, MPI.INT);
        equal(new int[] {4, 3, 2, 1}, same);
    }

    private static void reductions(Intracomm world, int rank) {
        Op[] ops = {MPI.SUM, MPI.PROD, MPI.MIN, MPI.MAX, MPI.BAND, MPI.BOR, MPI.BXOR};
        long[] results = new long[ops.length];
        for (int i = 0; i < ops.length; i++) {
            world.Allreduce(new long[] {0, rank + 1}, 1, results, i, 1, MPI.LONG, ops[i]);
        }
        equal(new long[] {10, 24, 1, 4, 0, 7, 4}, results);
        boolean[] flags = {rank == 0, rank == 0, rank < 2};
        world.Allreduce(flags, 0, flags, 0, 1, MPI.BOOLEAN, MPI.LAND);
        world.Allreduce(flags, 1, flags, 1, 1, MPI.BOOLEAN, MPI.LOR);
        world.Allreduce(flags, 2, flags, 2, 1, MPI.BOOLEAN, MPI.LXOR);
        equal(new boolean[] {false, true, false}, flags);
        double[] located = new double[4];
        world.Allreduce(new double[] {rank % 2, rank}, 0, located, 0, 1, MPI.DOUBLE2, MPI.MAXLOC);
        world.Allreduce(new double[] {-rank - 1, rank}, 0, located, 2, 1, MPI.DOUBLE2, MPI.MINLOC);
        equal(new double[] {1, 1, -4, 3}, located);
        int[] best = {3, 1};
        new mpi.Maxloc().Call(new int[] {5, 2}, 0, best, 0, 1, MPI.INT2);
        equal(new int[] {5, 2}, best);
        int[] shifted = {1, 2, 3, 4, 5, 6};
        world.Reduce(shifted, 0, shifted, 1, 2, MPI.INT, MPI.SUM, 3);
        equal(rank == 3 ? 8 : 3, shifted[2]);
        int[] share = {1, 2, 3, 4, 5};
        world.Reduce_scatter(share, 0, share, 0, new int[] {2, 1, 1, 1}, MPI.INT, MPI.SUM);
        equal(new int[] {4, 12, 16, 20}[rank], share[0]);
        int[] digits = {rank + 1, 10};
        world.Scan(digits, 0, digits, 0, 1, MPI.INT2, new Op(new AppendDigits(), false));
        equal(new int[] {1, 12, 123, 1234}[rank], digits[0]);
    }

    /** On pairs of a number and the power of ten above it. It does not commute. */
    private static final class AppendDigits extends User_function {
        @Override
        public void Call(Object in, int inOffset, Object inout, int inoutOffset, int count, Datatype type) {
            int[] left = (int[]) in;
            int[] right = (int[]) inout;
            for (int i = 0; i < 2 * count; i += 2) {
                right[inoutOffset + i] += left[inOffset + i] * right[inoutOffset + i + 1];
                right[inoutOffset + i + 1] *= left[inOffset + i + 1];
            }
        }
    }
}
