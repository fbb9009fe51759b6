package io.jmpi.tests.data;

import static io.jmpi.tests.support.Expectations.assertFails;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Datatype;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.Op;
import io.jmpi.junit.MpiTest;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class NestedRecordsTest {
    private enum Charge {
        PLUS,
        MINUS {}
    }

    private record Vec(float x, double y) {}

    private record Nothing() {}

    private record Flags(boolean live, byte small, char letter, short rank, Nothing nothing) {}

    private record Particle(long id, Vec at, Charge charge, Flags flags, Vec speed) {}

    private record Flat(long id, float x, double y, int charge) {}

    private record Head(long id, Vec at, Charge charge) {}

    private record Box(Vec low, Vec high) {}

    private record Span(Pair from, Pair to) {}

    private record Pair(int first, int second) {}

    private record Vote(int count, Charge charge) {}

    private record Named(Box box, Label label) {}

    private record Label(String text) {}

    private record Chain(int value, Chain next) {}

    private static Particle[] particles(int seed, int count) {
        Random random = new Random(seed);
        Particle[] all = new Particle[count];
        Charge[] charges = {Charge.PLUS, Charge.MINUS, null};
        Arrays.setAll(
                all,
                i -> new Particle(
                        random.nextLong(),
                        new Vec(random.nextFloat(), i),
                        charges[i % 3],
                        new Flags(i % 2 == 0, (byte) i, (char) -i, (short) seed, new Nothing()),
                        new Vec(-i, random.nextGaussian())));
        return all;
    }

    /** Their size is odd enough that pieces end inside them. */
    @MpiTest(ranks = 3)
    void theyTravelAtAnyLength(Comm world) {
        for (int count : new int[] {1, 30_000}) {
            Particle[] all =
                    world.allgathered(Buf.of(particles(world.rank(), count))).array();
            for (int rank = 0; rank < world.size(); rank++) {
                assertArrayEquals(particles(rank, count), Arrays.copyOfRange(all, rank * count, (rank + 1) * count));
            }
        }
    }

    @MpiTest
    void theyMatchTheirPrimitives(Comm world) {
        if (world.rank() == 0) {
            world.send(
                    Buf.of(new Head[] {new Head(1, new Vec(2, 3), Charge.MINUS), new Head(4, new Vec(5, 6), null), null
                    }),
                    1,
                    0);
        } else {
            Flat[] flat = new Flat[3];
            world.recv(Buf.of(flat), 0, 0);
            assertArrayEquals(new Flat[] {new Flat(1, 2, 3, 1), new Flat(4, 5, 6, -1), new Flat(0, 0, 0, 0)}, flat);
        }
    }

    @MpiTest(ranks = 3)
    void nestedNumbersAddButEnumsDoNot(Comm world) {
        Span[] span = {new Span(new Pair(1, world.rank()), new Pair(-2, 5))};
        world.allreduce(Buf.of(span), Op.SUM);
        assertEquals(new Span(new Pair(3, 3), new Pair(-6, 15)), span[0]);
        Vote[] best = {new Vote(world.rank() % 2, world.rank() == 1 ? Charge.MINUS : Charge.PLUS)};
        assertFails(ErrorClass.OP, "SUM is not defined on Vote", () -> world.allreduce(Buf.of(best), Op.SUM));
        world.allreduce(Buf.of(best), Op.MAXLOC);
        assertEquals(new Vote(1, Charge.MINUS), best[0]);
    }

    @Test
    void whatHasNoFixedFormIsRefusedByItsPath() {
        assertFails(ErrorClass.TYPE, "Named.label.text is a java.lang.String", () -> Datatype.of(Named.class));
        assertFails(ErrorClass.TYPE, "Chain.next is a", () -> Datatype.of(Chain.class));
        assertFails(ErrorClass.TYPE, "not a record with components", () -> Datatype.of(Nothing.class));
        Buf<byte[]> bytes = Buf.of(new byte[24]);
        assertFails(
                ErrorClass.BUFFER,
                "Box.high is null",
                () -> Buf.of(new Box[] {new Box(new Vec(1, 2), null)}).pack(bytes));
        Buf.of(new int[] {0, 2}).pack(bytes);
        assertFails(
                ErrorClass.BUFFER,
                "Vote.charge has no constant with the ordinal 2",
                () -> Buf.of(new Vote[1]).unpack(bytes));
    }

    @MpiTest
    void aNullInsideFailsBothSides(Comm world) {
        for (int count : new int[] {1, 100_000}) {
            Box[] boxes = new Box[count];
            boxes[count - 1] = world.rank() == 0 ? new Box(null, null) : null;
            MpiException failure = assertThrows(MpiException.class, () -> world.bcast(Buf.of(boxes), 0));
            assertEquals(world.rank() == 0, failure.getMessage().contains("Box.low is null"), failure::toString);
        }
    }
}
