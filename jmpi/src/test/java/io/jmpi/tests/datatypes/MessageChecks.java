package io.jmpi.tests.datatypes;

import static io.jmpi.Datatype.DOUBLE;
import static io.jmpi.Datatype.INT;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Datatype;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.PersistentRequest;
import io.jmpi.Request;
import io.jmpi.Status;
import java.lang.foreign.Arena;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Derived buffers from one rank to the next. Every rank sends the same data. */
final class MessageChecks {
    /** 15 bytes, so that pieces end inside one; and half of one is invalid. */
    record Particle(short kind, double mass, int id, boolean alive) {
        Particle {
            if (mass != id / 3.0) {
                throw new IllegalArgumentException("mass " + mass + " for " + id);
            }
        }

        static Particle[] many(int count) {
            return IntStream.range(0, count)
                    .mapToObj(i -> new Particle((short) -i, i / 3.0, i, i % 2 == 0))
                    .toArray(Particle[]::new);
        }
    }

    private final Comm comm;
    private final int next;
    private final int previous;

    MessageChecks(Comm comm) {
        this.comm = comm;
        next = (comm.rank() + 1) % comm.size();
        previous = (comm.rank() + comm.size() - 1) % comm.size();
    }

    void run() {
        aColumnInEveryKindOfCall();
        countsAreInElementsOfTheReceiveType();
        recordsArriveWhole();
        recordsMatchALayout();
        aRefusedRecordFailsTheReceive();
        rowsOfMatrices();
    }

    private Status pass(Buf<?> from, Buf<?> into) {
        return comm.sendrecv(from, next, 0, into, previous, 0);
    }

    private void aColumnInEveryKindOfCall() {
        int[] matrix = IntStream.range(0, 12).toArray();
        Buf<int[]> column = Buf.of(matrix).as(INT.vector(3, 1, 4), 1, 1);
        int[] target = new int[5];
        Buf<int[]> backwards = Buf.of(target).strided(4, 3, -2);
        Runnable check = () -> {
            assertArrayEquals(new int[] {9, 0, 5, 0, 1}, target);
            Arrays.fill(target, 0);
        };
        Request in = comm.irecv(backwards, previous, 0);
        comm.ssend(column, next, 0);
        assertEquals(3, in.await().count());
        check.run();

        Request out = comm.isend(column, next, 0);
        assertEquals(1, comm.probe(previous, 0).count(column.type()));
        comm.claim(previous, 0).recv(backwards);
        out.await();
        check.run();

        try (PersistentRequest again = comm.persistent().recv(backwards, previous, 0)) {
            for (int round = 0; round < 2; round++) {
                again.start();
                comm.send(column, next, 0);
                again.await();
                check.run();
            }
        }

        int[] own = {comm.rank(), -comm.rank(), comm.rank()};
        comm.sendrecv(Buf.of(own).strided(0, 2, 2), next, 0, previous, 0);
        assertArrayEquals(new int[] {previous, -comm.rank(), previous}, own);
    }

    private void countsAreInElementsOfTheReceiveType() {
        Datatype<double[]> three = DOUBLE.vector(3, 1, 2);
        Buf<double[]> into = Buf.of(new double[15]).as(three, 0, 3);
        assertEquals(2, pass(Buf.of(new double[6]), into).count());
        Status part = pass(Buf.of(new double[7]), into);
        assertEquals(Comm.UNDEFINED, part.count());
        assertEquals(7, part.basicCount(three));
        Datatype<Particle[]> particle = Datatype.of(Particle.class);
        Status mixed = pass(Buf.of(new byte[25]), Buf.of(new byte[30]).as(particle, 0, 2));
        assertEquals(6, mixed.basicCount(particle));
        assertEquals(
                ErrorClass.TRUNCATE,
                assertThrows(MpiException.class, () -> pass(Buf.of(new double[10]), into))
                        .errorClass());
        assertEquals(
                ErrorClass.TYPE,
                assertThrows(MpiException.class, () -> pass(Buf.of(new long[3]), into))
                        .errorClass());
    }

    private void recordsArriveWhole() {
        Particle[] sent = Particle.many(20_001);
        Particle[] received = new Particle[sent.length];
        assertEquals(sent.length, pass(Buf.of(sent), Buf.of(received)).count());
        assertArrayEquals(sent, received);

        Particle[] some = new Particle[2];
        pass(Buf.of(sent).as(Datatype.of(Particle.class).indexed(1, new long[] {7, 2}), 1, 1), Buf.of(some));
        assertArrayEquals(new Particle[] {sent[8], sent[3]}, some);

        Particle[] everywhere = comm.rank() == 1 ? sent : new Particle[sent.length];
        comm.bcast(Buf.of(everywhere), 1);
        assertArrayEquals(sent, everywhere);
    }

    private void recordsMatchALayout() {
        MemoryLayout layout = MemoryLayout.structLayout(
                ValueLayout.JAVA_SHORT,
                MemoryLayout.paddingLayout(6),
                ValueLayout.JAVA_DOUBLE,
                ValueLayout.JAVA_INT,
                ValueLayout.JAVA_BOOLEAN,
                MemoryLayout.paddingLayout(3));
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment structs = arena.allocate(layout, 4);
            assertEquals(
                    4,
                    pass(Buf.of(Particle.many(4)), Buf.of(structs, Datatype.of(layout)))
                            .count());
            assertEquals(1.0, structs.get(ValueLayout.JAVA_DOUBLE, 3 * 24 + 8));
            Particle[] back = new Particle[4];
            pass(Buf.of(structs, Datatype.of(MemoryLayout.sequenceLayout(2, layout))), Buf.of(back));
            assertArrayEquals(Particle.many(4), back);
        }
    }

    private void aRefusedRecordFailsTheReceive() {
        byte[] junk = new byte[15];
        Arrays.fill(junk, (byte) 1);
        MpiException refusal = assertThrows(MpiException.class, () -> pass(Buf.of(junk), Buf.of(new Particle[1])));
        assertTrue(String.valueOf(refusal.getMessage()).contains("making a Particle threw"), refusal::toString);
    }

    private void rowsOfMatrices() {
        double[][] ragged = {{1, 2, 3}, {}, {4}, {5, 6}};
        double[][] square = new double[3][2];
        assertEquals(6, pass(Buf.ofRows(ragged), Buf.ofRows(square)).count());
        assertArrayEquals(new double[][] {{1, 2}, {3, 4}, {5, 6}}, square);
        double[] column = new double[3];
        pass(Buf.ofRows(square).strided(1, 3, 2), Buf.of(column));
        assertArrayEquals(new double[] {2, 4, 6}, column);

        boolean[][] flags = new boolean[2][2];
        pass(
                Buf.of(new boolean[] {true, false, true}).strided(0, 2, 2),
                Buf.ofRows(flags).slice(1, 2));
        assertArrayEquals(new boolean[][] {{false, true}, {true, false}}, flags);
    }
}
