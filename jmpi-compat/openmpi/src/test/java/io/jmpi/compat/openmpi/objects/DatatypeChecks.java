package io.jmpi.compat.openmpi.objects;

import static io.jmpi.compat.openmpi.objects.Expect.equal;
import static io.jmpi.compat.openmpi.objects.Expect.fails;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import mpi.Datatype;
import mpi.DoubleComplex;
import mpi.MPI;
import mpi.MPIException;
import mpi.ShortInt;
import mpi.Status;
import mpi.Struct;

/** Datatypes, and the buffers that they are laid over. */
final class DatatypeChecks {
    private static final class Particle extends Struct {
        final int position = addDouble(2);
        final int id = addInt();

        @Override
        protected Fields newData() {
            return new Fields();
        }

        final class Fields extends Struct.Data {
            void set(double y, int number) {
                putDouble(position, 1, y);
                putInt(id, number);
            }

            @Override
            public String toString() {
                return getDouble(position, 1) + " " + getInt(id);
            }
        }
    }

    private DatatypeChecks() {}

    static void run(int rank) throws MPIException {
        derived();
        buffers();
        structs();
        reductions(rank);
    }

    private static Status copy(Object from, int count, Datatype type, Object to, int toCount, Datatype toType)
            throws MPIException {
        return MPI.COMM_SELF.sendRecv(from, count, type, 0, 0, to, toCount, toType, 0, 0);
    }

    private static void derived() throws MPIException {
        int[] source = {0, 1, 2, 3, 4, 5, 6};
        int[] three = new int[3];
        Datatype column = Datatype.createHVector(3, 1, 12, MPI.INT);
        equal(new int[] {3, 7, 0}, new int[] {column.getSize(), column.getExtent(), column.getLb()});
        copy(source, 1, column, three, 3, MPI.INT);
        equal(new int[] {0, 3, 6}, three);

        Datatype backwards = Datatype.createVector(3, 1, -2, MPI.INT);
        copy(MPI.slice(source, 5), 1, backwards, three, 3, MPI.INT);
        equal(new int[] {5, 3, 1}, three);
        fails(MPI.ERR_COUNT, () -> copy(MPI.slice(source, 3), 1, backwards, three, 3, MPI.INT));
        IntBuffer direct = MPI.newIntBuffer(7).put(0, source);
        copy(MPI.slice(direct, 6), 1, backwards, three, 3, MPI.INT);
        equal(new int[] {6, 4, 2}, three);
        fails(MPI.ERR_COUNT, () -> copy(MPI.slice(direct, 3), 1, backwards, three, 3, MPI.INT));
        equal(MPI.UNDEFINED, copy(new byte[5], 5, MPI.BYTE, three, 3, MPI.INT).getElements(MPI.INT));

        int key = Datatype.createKeyval();
        column.setAttr(key, "kept");
        equal("kept", column.dup().getAttr(key));
        column.free();
        equal(true, column.isNull());
        fails(MPI.ERR_TYPE, () -> copy(source, 1, column, three, 3, MPI.INT));
        fails(MPI.ERR_TYPE, MPI.INT::free);
    }

    private static void buffers() throws MPIException {
        IntBuffer moved = MPI.newIntBuffer(3).put(7).put(8).limit(2);
        ByteBuffer bytes = MPI.newByteBuffer(12);
        copy(moved, 3, MPI.INT, MPI.slice(bytes, 0), 3, MPI.INT);
        equal(new int[] {8, 2, 2}, new int[] {bytes.getInt(4), moved.position(), moved.limit()});
        copy(MPI.slice(moved, 1), 4, MPI.BYTE, bytes, 4, MPI.BYTE);
        equal(8, bytes.getInt(0));
        fails(MPI.ERR_COUNT, () -> copy(bytes, 4, MPI.INT, new int[4], 4, MPI.INT));
        float[] reread = new float[1];
        copy(new int[] {Float.floatToIntBits(1.5f)}, 1, MPI.FLOAT, reread, 1, MPI.FLOAT);
        equal(1.5f, reread[0]);
        fails(MPI.ERR_TYPE, () -> copy(new boolean[8], 1, MPI.DOUBLE, new double[1], 1, MPI.DOUBLE));
        fails(MPI.ERR_BUFFER, () -> copy("text", 1, MPI.CHAR, new char[1], 1, MPI.CHAR));
    }

    private static void structs() throws MPIException {
        Particle particle = new Particle();
        equal(24, particle.getExtent());
        byte[] sent = new byte[48];
        particle.<Particle.Fields>getData(sent, 1).set(2.5, 9);
        ByteBuffer received = MPI.newByteBuffer(48);
        equal(
                6,
                copy(sent, 2, particle.getType(), received, 2, particle.getType())
                        .getElements(particle.getType()));
        equal("2.5 9", particle.<Particle.Fields>getData(received, 1).toString());
    }

    private static void reductions(int rank) throws MPIException {
        ByteBuffer bigEndian = ByteBuffer.allocateDirect(4).order(ByteOrder.BIG_ENDIAN);
        MPI.COMM_WORLD.allReduce(bigEndian.putInt(0, 200), 1, MPI.INT, MPI.SUM);
        equal(800, bigEndian.getInt(0));
        MPI.COMM_WORLD.allReduce(bigEndian.asIntBuffer(), 1, MPI.INT, MPI.SUM);
        equal(3200, bigEndian.getInt(0));

        int[] pair = {rank % 3, rank};
        MPI.COMM_WORLD.allReduce(pair, 1, MPI.INT2, MPI.MAXLOC);
        equal(new int[] {2, 2}, pair);
        ByteBuffer pairs = MPI.newByteBuffer(16);
        ShortInt.Data second = MPI.shortInt.getData(pairs, 1);
        second.putValue((short) -rank);
        second.putIndex(rank + 10);
        MPI.COMM_WORLD.allReduce(pairs, 2, MPI.SHORT_INT, MPI.MINLOC);
        equal(new int[] {-3, 13}, new int[] {second.getValue(), second.getIndex()});

        double[] numbers = {1, 1, 0, 0};
        DoubleComplex.get(numbers, 1).putImag(2);
        MPI.COMM_WORLD.allReduce(numbers, 2, MPI.DOUBLE_COMPLEX, MPI.PROD);
        equal(
                new double[] {-4, 16},
                new double[] {numbers[0], DoubleComplex.get(numbers, 1).getReal()});
    }
}
