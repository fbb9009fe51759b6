package io.jmpi.tests.p2p;

import static io.jmpi.tests.support.Expectations.assertFails;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.Request;
import io.jmpi.Status;
import io.jmpi.junit.MpiTest;
import java.util.Arrays;

/** A message's sequence of primitives must be that with which its buffer starts. */
class MessageTypeTest {
    record A(double x, int i) {}

    record B(int i, double x) {}

    record LikeA(double y, int j) {}

    record ThreeOfA(double x, int i, double y) {}

    @MpiTest(ranks = 1)
    void recordsOfAnotherShapeAreRefused(Comm world) {
        for (int count : new int[] {1, 100_000}) {
            A[] sent = new A[count];
            Arrays.fill(sent, new A(1.5, 2));
            assertFails(ErrorClass.TYPE, "another shape", () -> pass(world, Buf.of(sent), Buf.of(new B[count])));
            assertFails(ErrorClass.TYPE, "records", () -> pass(world, Buf.of(sent), Buf.of(new int[3 * count])));
            LikeA[] like = new LikeA[count + 1];
            assertEquals(count, pass(world, Buf.of(sent), Buf.of(like)).count());
            assertEquals(new LikeA(1.5, 2), like[count - 1]);
            assertEquals(
                    12L * count,
                    pass(world, Buf.of(sent), Buf.of(new byte[12 * count])).bytes());
        }
    }

    @MpiTest(ranks = 1)
    void aMessageMayEndWithinAnElement(Comm world) {
        assertEquals(8, pass(world, Buf.of(new double[1]), Buf.of(new A[1])).bytes());
        assertEquals(
                20,
                pass(world, Buf.of(new ThreeOfA[] {new ThreeOfA(1, 2, 3)}), Buf.of(new A[2]))
                        .bytes());
        assertFails(ErrorClass.TYPE, "double", () -> pass(world, Buf.of(new double[2]), Buf.of(new A[2])));
        assertEquals(0, pass(world, Buf.of(new int[0]), Buf.of(new double[1])).count());
    }

    @MpiTest(ranks = 1)
    void objectsAndArraysDoNotMix(Comm world) {
        Request send = world.nonblocking().sendObject(new int[] {1, 2}, 0, 0);
        assertFails(ErrorClass.TYPE, "an object", () -> world.recv(new int[30], 0, 0));
        send.await();
        send = world.isend(Buf.of(new int[1]), 0, 0);
        assertFails(ErrorClass.CONVERSION, "int elements", () -> world.recvObject(0, 0));
        send.await();
        send = world.nonblocking().sendObject("text", 0, 0);
        assertTrue(world.recv(new byte[100], 0, 0).bytes() >= 4);
        send.await();
    }

    record Meddler(int value) {
        private static final ThreadLocal<Comm> WORLD = new ThreadLocal<>();

        Meddler {
            var _ = WORLD.get().tryProbe(0, 0);
        }
    }

    @MpiTest(ranks = 1)
    void aRecordThatCallsJmpiFailsItsReceive(Comm world) {
        Meddler.WORLD.set(world);
        assertFails(
                ErrorClass.BUFFER, "may not call jmpi", () -> pass(world, Buf.of(new int[1]), Buf.of(new Meddler[1])));
        assertEquals(1, pass(world, Buf.of(new int[1]), Buf.of(new int[1])).count());
    }

    private static Status pass(Comm world, Buf<?> outgoing, Buf<?> incoming) {
        return world.sendrecv(outgoing, 0, 0, incoming, 0, 0);
    }
}
