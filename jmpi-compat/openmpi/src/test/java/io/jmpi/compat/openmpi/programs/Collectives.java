package io.jmpi.compat.openmpi.programs;

import static io.jmpi.compat.openmpi.programs.Expect.fails;
import static io.jmpi.compat.openmpi.programs.Expect.same;

import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import mpi.CartComm;
import mpi.Datatype;
import mpi.DoubleInt;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.UserFunction;

/** Collectives on three ranks, with the arguments that Open MPI tolerates. */
final class Collectives {
    private static final int[] COUNTS = {1, 2, 1, -1};
    private static final int[] DISPLACEMENTS = {3, 1, 0, -1};

    private final Intracomm world = MPI.COMM_WORLD;
    private final int rank = world.getRank();

    Collectives() throws MPIException {}

    void run() throws MPIException {
        movement();
        oneArrayTwice();
        reduceScatter();
        operators();
    }

    private void movement() throws MPIException {
        int[] all = new int[4];
        int[] own = {rank + 1, rank + 1};
        world.gatherv(own, COUNTS[rank], MPI.INT, rank == 1 ? all : null, COUNTS, DISPLACEMENTS, MPI.INT, 1);
        world.bcast(all, 4, MPI.INT, 1);
        same(new int[] {3, 2, 2, 1}, all);
        byte[] text = rank == 1 ? new byte[] {'h', 'i'} : new byte[1000];
        world.bcast(text, text.length, MPI.BYTE, 1);
        same((byte) 'i', text[1]);
        int[] block = new int[2];
        if (rank == 2) {
            world.scatterv(all, COUNTS, DISPLACEMENTS, MPI.INT, 2);
        } else {
            world.scatterv(block, COUNTS[rank], MPI.INT, 2);
            same(rank + 1, block[COUNTS[rank] - 1]);
        }

        Datatype[] types = {MPI.INT, MPI.INT, MPI.INT};
        int[] ones = {1, 1, 1};
        int[] in = new int[3];
        int[] out = {rank, 10 + rank, 20 + rank};
        world.allToAllw(out, ones, new int[] {0, 4, 8}, types, in, ones, new int[] {8, 4, 0}, types);
        same(new int[] {10 * rank + 2, 10 * rank + 1, 10 * rank}, in);

        CartComm ring = world.createCart(new int[] {3}, new boolean[] {true}, false);
        ring.neighborAllGather(own, 1, MPI.INT, block, 1, MPI.INT);
        same(new int[] {(rank + 2) % 3 + 1, (rank + 1) % 3 + 1}, block);
        fails(MPI.ERR_TOPOLOGY, () -> world.neighborAllGather(own, 1, MPI.INT, block, 1, MPI.INT));
    }

    private void oneArrayTwice() throws MPIException {
        int[] data = {rank, 10 + rank, 20 + rank};
        world.allToAll(data, 1, MPI.INT, data, 1, MPI.INT);
        same(new int[] {10 * rank, 10 * rank + 1, 10 * rank + 2}, data);
        world.allReduce(data, data, 2, MPI.INT, MPI.SUM);
        same(new int[] {30, 33, 10 * rank + 2}, data);
        data[rank] = -rank;
        world.allGather(MPI.slice(data, rank), 1, MPI.INT, data, 1, MPI.INT);
        same(new int[] {0, -1, -2}, data);
        data[0] = rank + 1;
        world.scan(data, data, 1, MPI.INT, MPI.PROD);
        same(new int[] {1, 2, 6}[rank], data[0]);
    }

    private void reduceScatter() throws MPIException {
        int[] data = {1, 2, 3, 4};
        world.reduceScatter(data, COUNTS, MPI.INT, MPI.SUM);
        same(new int[] {3, 6, 12}[rank], data[0]);
        IntBuffer direct = MPI.newIntBuffer(3).put(new int[] {1, 2, 3});
        world.iReduceScatterBlock(direct, 1, MPI.INT, MPI.SUM).waitFor();
        same(3 * (rank + 1), direct.get(0));
    }

    private static DoubleInt.Data pair(ByteBuffer pairs, int index) throws MPIException {
        return MPI.doubleInt.getData(pairs, index);
    }

    private void operators() throws MPIException {
        Op digits = new Op(
                new UserFunction() {
                    @Override
                    public void call(Object in, Object inOut, int count, Datatype type) {
                        long[] right = (long[]) inOut;
                        for (int i = 0; i < right.length; i++) {
                            right[i] = Long.parseLong(((long[]) in)[i] + "" + right[i]);
                        }
                    }
                },
                false);
        long[] number = {rank + 1, 9 - rank};
        world.allReduce(number, 2, MPI.LONG, digits);
        same(new long[] {123, 987}, number);
        digits.free();
        fails(MPI.ERR_OP, () -> world.allReduce(number, 2, MPI.LONG, digits));
        fails(MPI.ERR_OP, () -> world.allReduce(number, 2, MPI.LONG, MPI.REPLACE));
        fails(MPI.ERR_OP, MPI.SUM::free);

        Op sumOfIndices = new Op(
                new UserFunction() {
                    @Override
                    public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype type) throws MPIException {
                        for (int i = 0; i < count; i++) {
                            int sum = pair(in, i).getIndex() + pair(inOut, i).getIndex();
                            pair(inOut, i).putIndex(sum);
                        }
                    }
                },
                true);
        ByteBuffer pairs = MPI.newByteBuffer(2 * MPI.DOUBLE_INT.getExtent());
        pair(pairs, 1).putIndex(rank + 1);
        world.iAllReduce(pairs, 2, MPI.DOUBLE_INT, sumOfIndices).waitFor();
        same(6, pair(pairs, 1).getIndex());

        double[] imaginary = {0, 2};
        world.allReduce(imaginary, 1, MPI.DOUBLE_COMPLEX, MPI.PROD);
        same(-8.0, imaginary[1]);
    }
}
