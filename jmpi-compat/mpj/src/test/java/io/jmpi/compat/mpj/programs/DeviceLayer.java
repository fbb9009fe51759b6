package io.jmpi.compat.mpj.programs;

import static io.jmpi.compat.mpj.programs.Checks.equal;
import static io.jmpi.compat.mpj.programs.Checks.refused;

import java.util.concurrent.Callable;
import mpi.Intracomm;
import mpi.MPI;
import mpjbuf.Buffer;
import mpjbuf.BufferFactory;
import mpjbuf.BufferUnderflowException;
import mpjbuf.RawBuffer;
import mpjbuf.SectionSizeMismatchException;
import mpjbuf.Type;
import mpjbuf.TypeMismatchException;
import mpjbuf.WrongStateException;
import mpjdev.MPJDev;
import mpjdev.MPJDevException;

/** The packages mpjbuf and mpjdev. */
final class DeviceLayer {
    private DeviceLayer() {}

    static void run(Intracomm world, int rank) throws Exception {
        sections(world, rank, rank ^ 1);
        packed(world, rank, rank ^ 1);
    }

    private static void sections(Intracomm world, int rank, int peer) throws Exception {
        mpjdev.Comm device = MPJDev.WORLD;
        equal(new int[] {rank, 4}, new int[] {device.id(), device.size()});
        equal(rank / 2, device.split(rank % 2, 0).id());
        Buffer out = new Buffer(8);
        out.putSectionHeader(Type.INT);
        out.write(new int[] {0, rank}, 1, 1);
        out.write(new int[] {7, 8}, 0, 2);
        out.putSectionHeader(Type.OBJECT);
        out.write(new String[] {"a", null, "c"}, 0, 3);
        out.putSectionHeader(Type.BOOLEAN_DYNAMIC);
        out.write(new boolean[] {true}, 0, 1);
        fails(WrongStateException.class, out::getSectionHeader);
        out.commit();
        fails(MPJDevException.class, () -> device.isend(out, 99, 4, true));

        Buffer in = new Buffer(0);
        mpjdev.Status status = new mpjdev.Status();
        mpjdev.Request receive = device.irecv(in, MPI.ANY_SOURCE, 4, status, true);
        device.send(out, peer, 4, true);
        receive.iwait();
        equal(peer, status.source);
        refused("sections", () -> world.Unpack(in, 0, new int[1], 0, 1, MPI.INT));
        equal(Type.INT, in.getSectionHeader());
        equal(3, in.getSectionSize());
        fails(SectionSizeMismatchException.class, in::getSectionHeader);
        fails(TypeMismatchException.class, () -> {
            in.read(new long[1], 0, 1);
            return in;
        });
        int[] numbers = new int[3];
        in.read(numbers, 0, 3);
        equal(Type.OBJECT, in.getSectionHeader());
        String[] words = new String[3];
        in.read(words, 2, 1);
        in.read(words, 0, 2);
        equal(Type.BOOLEAN_DYNAMIC, in.getSectionHeader());
        boolean[] flag = new boolean[1];
        in.read(flag, 0, 1);
        equal(
                new Object[] {new int[] {peer, 7, 8}, new String[] {null, "c", "a"}, new boolean[] {true}},
                new Object[] {numbers, words, flag});
        fails(BufferUnderflowException.class, in::getSectionHeader);

        // What is left of the longer message does not travel, whatever the count.
        out.clear();
        out.putSectionHeader(Type.INT);
        world.Sendrecv(out, 0, out.getCapacity(), MPI.PACKED, peer, 7, in, 0, out.getCapacity(), MPI.PACKED, peer, 7);
        equal(Type.INT, in.getSectionHeader());
        fails(BufferUnderflowException.class, in::getSectionHeader);

        world.Send(out, 0, 1, MPI.PACKED, rank, 8);
        refused("sections", () -> world.Recv(new int[99], 0, 99, MPI.INT, rank, 8));
    }

    private static void packed(Intracomm world, int rank, int peer) {
        RawBuffer memory = BufferFactory.create(64);
        Buffer buffer = new Buffer(memory, MPI.SEND_OVERHEAD, 64);
        world.Pack(new long[] {rank, 9}, 0, 2, MPI.LONG, buffer, 0);
        Buffer shared = rank == 0 ? buffer : new Buffer(0);
        world.Bcast(shared, 0, 1, MPI.PACKED, 0);
        long[] ofRoot = new long[2];
        world.Unpack(shared, 0, ofRoot, 0, 2, MPI.LONG);
        equal(new long[] {0, 9}, ofRoot);
        // A buffer travels whole, whatever the count.
        mpjdev.Status status = world.Sendrecv_replace(buffer, 0, 1, MPI.PACKED, peer, 5, peer, 5);
        long[] values = new long[2];
        world.Unpack(buffer, 0, values, 0, 2, MPI.LONG);
        equal(new long[] {status.source, 9}, values);
        equal(peer, status.source);
        fails(WrongStateException.class, buffer::getSectionHeader);
        world.Sendrecv(new long[] {3, 4}, 0, 2, MPI.LONG, peer, 6, buffer, 0, 16, MPI.PACKED, peer, 6);
        world.Unpack(buffer, 0, values, 0, 2, MPI.LONG);
        equal(new long[] {3, 4}, values);
        equal(memory, buffer.getStaticBuffer());
    }

    private static void fails(Class<?> expected, Callable<?> call) {
        try {
            call.call();
        } catch (Exception e) {
            equal(expected, e.getClass());
            return;
        }
        throw new AssertionError("no " + expected.getName());
    }
}
